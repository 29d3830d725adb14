// Builds the data flow of each sequence that needs it, and runs the analyses of flow_findings.hpp on that.
#pragma once

#include <optional>

#include "visualizer/findings/launch_sequences.hpp"
#include "visualizer/findings/report.hpp"
#include "visualizer/findings/taint_tracker.hpp"

namespace warpwalk::findings {

class FlowChecks {
 public:
  FlowChecks(const replay::Replay& replay, const ReportOptions& options)
      : replay_(replay), options_(options), sequences_(find_launch_sequences(replay)) {}

  // The slow part, which needs no other analysis and may run beside them.
  void prepare();

  // Call it once the report has all other findings.
  void examine(const taint::Tracker& tracker, Report& report);

 private:
  [[nodiscard]] std::shared_ptr<const replay::Flow> flow_of(const LaunchSequence& sequence) const;

  const replay::Replay& replay_;
  const ReportOptions& options_;
  std::vector<LaunchSequence> sequences_;
  std::optional<std::shared_ptr<const replay::Flow>> whole_;  // Null if it outgrew the budget.
};

}  // namespace warpwalk::findings
