// The Threads view: the grid, its blocks, warps and threads, and which element each takes in each iteration.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/diagrams/finding_flags.hpp"
#include "visualizer/diagrams/view.hpp"
#include "visualizer/diagrams/viewport.hpp"
#include "visualizer/replay/index_space.hpp"
#include "visualizer/replay/launch_summary.hpp"
#include "visualizer/replay/threads.hpp"
#include "visualizer/replay/work_split.hpp"

namespace warpwalk::diagrams {

// `work` is that of the step's launch.
Drawing draw_threads(const ViewInput& input, const replay::LaunchSummary& summary,
                     const std::optional<replay::WorkSplit>& work);

// threads_marks.cpp: the picture of one thread, and of the threads of a block.
class ThreadMarks : ViewPainter {
 public:
  ThreadMarks(Drawing& drawing, const ViewInput& input) : ViewPainter(drawing, input) {}

  [[nodiscard]] const LaunchConfig& config() const { return config_; }

  // A block's own shape, or for a 1-D block a row for each warp. The last of those may be short.
  [[nodiscard]] IndexSpace block_shape() const;

  // Adds one hit. Where a warp is not a row, every other warp is shaded.
  void add_thread(Rect slot, replay::ThreadId id);

  // All of a block's threads with their flags, `columns` to a row.
  void add_threads(Point corner, Size slot, std::uint64_t columns, std::uint64_t block);

  // Adds one hit.
  void add_block_outline(Rect rect, std::uint64_t block, Colour fill);

  // Of what has been drawn.
  void add_legend(Rect room);

 private:
  Colour add_mark(Point centre, float radius, replay::ThreadStatus status, Colour colour);

  const LaunchConfig& config_ = input_.launch().config;
  std::string widest_number_ = std::to_string(config_.block.count() - 1);
  std::map<std::pair<std::uint64_t, std::uint32_t>, std::vector<replay::ThreadState>> warps_;
  std::array<bool, static_cast<std::size_t>(replay::ThreadStatus::unrecorded) + 1> seen_{};
  bool shaded_ = false;
};

// threads_grid.cpp: the upper half of the Threads view: blocks, warps and what each thread is doing.
// Draws every block with its threads if they fit, or else the blocks and the selected one's threads.
// Returns the height that it took.
float add_grid(Drawing& drawing, const ViewInput& input, const replay::LaunchSummary& summary, Rect room);

// threads_iterations.cpp: the lower half of the Threads view: which element each thread takes in each
// iteration of its loop. The height that it asks for. It makes do with less by paging, and uses more to show
// the array too.
float iterations_height(const ViewInput& input, const replay::WorkSplit& work);

void add_iterations(Drawing& drawing, const ViewInput& input, const replay::WorkSplit& work,
                    const IndexSpace& shape, Rect room);

}  // namespace warpwalk::diagrams
