// Builds the data flow of each episode that needs it, and runs the analyses of flow_findings.hpp on that.
#pragma once

#include <optional>

#include "visualizer/findings/episodes.hpp"
#include "visualizer/findings/report.hpp"

namespace warpwalk {

class FlowChecks {
 public:
  FlowChecks(const Replay& replay, const ReportOptions& options)
      : replay_(replay), options_(options), episodes_(find_episodes(replay)) {}

  // The slow part, which needs no other analysis and may run beside them.
  void prepare();

  // Call it once the report has all other findings.
  void examine(Report& report);

 private:
  [[nodiscard]] std::shared_ptr<const Flow> flow_of(const Episode& episode) const;

  const Replay& replay_;
  const ReportOptions& options_;
  std::vector<Episode> episodes_;
  std::optional<std::shared_ptr<const Flow>> whole_;  // Null if it outgrew the budget.
};

}  // namespace warpwalk
