// How much of a run its trace holds.
#pragma once

#include <cstdint>
#include <string>

#include "kernels/trace/trace.hpp"

namespace warpwalk::replay {

// Launches that a program's trace leaves out count too.
struct ThreadTotals {
  std::uint64_t all = 0;
  std::uint64_t recorded = 0;  // To their end.
  std::uint64_t launches = 0;
};

ThreadTotals thread_totals(const Trace& trace);

// A sentence to go with anything that is counted in the records. Empty if they hold the whole run.
std::string partial_count_text(const Trace& trace);
// The same for costs, which a screening counts in every block.
std::string partial_cost_text(const Trace& trace);

bool has_left_out_launches(const Trace& trace);

}  // namespace warpwalk::replay
