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
  Findings findings;  // By kind, so errors come first; then by step. A wrong result follows its causes.
  LineCosts costs;
  // Kinds of which there may be more than were found: not every thread was recorded, or memory ran short.
  std::set<FindingKind> not_fully_checked;
  // Where and why the run was stopped, if that was for its length alone and it has no error.
  Message too_long;
  // The whole run's data flow. Null if it outgrew the budget, or was neither needed nor worth keeping.
  std::shared_ptr<const replay::Flow> flow;

  [[nodiscard]] LineCost total_cost() const;
  // Whether an error or a warning may have gone unseen.
  [[nodiscard]] bool may_miss_bugs() const;
};

struct ReportOptions {
  std::uint64_t budget = std::uint64_t{1} << 30;  // Bytes for each analysis, roughly.
  // Asked between analyses. Once it is true, the report is of no use.
  std::function<bool()> abandoned = [] { return false; };
  bool keeps_flow = true;  // If not, Report::flow may be null, which saves time.
};

// Past some size, the flow around one element is built when it is asked for.
bool is_worth_keeping_flow(const Trace& trace);

Report analyse(const replay::Replay& replay, const ReportOptions& options = {});

// The verdict: "No findings", "1 error and 2 notes", "Not fully checked: 1 note so far".
std::string tally_text(const Report& report);

// A sentence on the arrays that hold what was expected. Empty if there are none.
std::string as_expected_text(const Trace& trace, const Report& report);

// For a report that may miss bugs: "Not fully checked" or "Not run to its end".
std::string unchecked_heading(const Report& report);

// A sentence on what was not fully checked. Empty if everything was.
std::string unchecked_text(const Report& report, FrontEndKind front_end = FrontEndKind::command_line);

}  // namespace warpwalk::findings
