// ptxas unrolls loops further than the PTX shows, and spills registers in them. Its listing says how much.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <vector>

#include "kernels/compiler/kernel_code.hpp"

namespace warpwalk::estimate {

// That a lane moves to or from local memory.
struct LocalWords {
  float loads = 0;
  float stores = 0;
};

// What one iteration of an innermost loop holds.
struct SassLoop {
  std::set<Place> places;
  std::uint32_t words = 0;  // That a lane loads from or stores to global and shared memory.
  std::uint32_t multiply_adds = 0;
  LocalWords local;
  std::uint32_t instructions = 0;
};

std::vector<SassLoop> sass_loops(std::span<const compiler::CodeLine> sass);

// The longest that was made from the same lines as this loop of the PTX. Null if none was.
const SassLoop* matching_loop(std::span<const SassLoop> loops, const SassLoop& ptx);

// How many iterations of the PTX's loop one of the SASS's makes.
std::uint32_t copies_in(const SassLoop& sass, const SassLoop& ptx);

}  // namespace warpwalk::estimate
