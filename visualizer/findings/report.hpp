// Runs every analysis on a replay.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <set>

#include "visualizer/findings/costs.hpp"
#include "visualizer/findings/finding.hpp"
#include "visualizer/replay/flow.hpp"

namespace warpwalk::findings {

struct Report {
  Findings findings;  // By kind, so errors come first; then by step.
  LineCosts costs;
  // Kinds of which there may be more than were found: not every thread was recorded, or memory ran short.
  std::set<FindingKind> not_fully_checked;
  // The whole run's data flow. Null if it outgrew the budget.
  std::shared_ptr<const replay::Flow> flow;

  [[nodiscard]] LineCost total_cost() const;
};

struct ReportOptions {
  std::uint64_t budget = std::uint64_t{1} << 30;  // Bytes for each analysis, roughly.
  // Asked between analyses. Once it is true, the report is of no use.
  std::function<bool()> abandoned = [] { return false; };
  bool keeps_flow = true;  // If not, Report::flow may be null, which saves time.
};

Report analyse(const replay::Replay& replay, const ReportOptions& options = {});

// "No findings", "1 error and 2 notes".
std::string tally_text(const Findings& findings);

// A sentence on what was not fully checked. Empty if everything was.
std::string unchecked_text(const Report& report);

}  // namespace warpwalk::findings
