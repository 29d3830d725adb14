// Holds the costs that a traced run shows to those of the optimised build, where that was run too.
#pragma once

#include "visualizer/findings/report.hpp"

namespace warpwalk::findings {

// Drops the notes on costs that the optimised build does not pay, and adds its misaligned accesses.
void follow_optimised_build(const replay::Replay& replay, Findings& findings);

struct ShownCosts {
  LineCosts lines;
  bool is_optimised = false;
  bool is_sampled = false;

  [[nodiscard]] LineCost total() const;
  // A sentence on which build they are of.
  [[nodiscard]] std::string basis() const;
};

// The optimised build's, if every launch has them and the report has no error. Otherwise the report's.
ShownCosts shown_costs(const Trace& trace, const Report& report);

}  // namespace warpwalk::findings
