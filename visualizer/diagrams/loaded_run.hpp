// A trace with all that is slow to work out from it. It is built away from the window's thread.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "visualizer/diagrams/run_outline.hpp"
#include "visualizer/diagrams/skipped_accesses.hpp"
#include "visualizer/diagrams/warp_index.hpp"
#include "visualizer/findings/report.hpp"
#include "visualizer/replay/launch_summary.hpp"
#include "visualizer/replay/navigation.hpp"
#include "visualizer/replay/tree.hpp"
#include "visualizer/replay/work_split.hpp"

namespace warpwalk::diagrams {

struct LoadedRun {
  explicit LoadedRun(std::shared_ptr<const Trace> trace) : replay(std::move(trace)) {}

  // A program with no launch has no steps, but still one picture.
  [[nodiscard]] std::uint32_t last_step() const {
    return replay.steps().empty() ? 0 : static_cast<std::uint32_t>(replay.steps().size() - 1);
  }

  replay::Replay replay;
  std::vector<replay::Mark> marks;
  findings::Report report;
  std::vector<std::optional<replay::WorkSplit>> work;  // By launch.
  std::vector<std::vector<SkippedAccess>> skipped;     // By launch.
  std::vector<replay::LaunchSummary> summaries;        // By launch.
  std::vector<WarpIndex> warp_indexes;                 // By launch.
  RunOutline outline;
  std::string output;

  // Of the block that was selected when the run began.
  std::uint64_t forest_block = 0;
  std::shared_ptr<const replay::Forest> forest;
};

// Null if `abandoned` turns true on the way. Throws InputError for a trace that is damaged, or has neither a
// launch nor a program. Given the trace's `report`, it does not analyse the trace again.
std::shared_ptr<const LoadedRun> load_run(std::shared_ptr<const Trace> trace, std::uint64_t block,
                                          const std::function<bool()>& abandoned,
                                          std::optional<findings::Report> report = {});

}  // namespace warpwalk::diagrams
