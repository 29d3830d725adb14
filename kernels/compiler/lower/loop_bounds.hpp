// Finds what each loop is compared with, so that the step limit can tell a long loop from an endless one.
//
// A bound is a comparison that can end a loop, and its gap the difference of its two sides. A `loop`
// instruction's inputs are the gaps of all the loops around it, outermost first, and its modifiers their
// types.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/compiler/lower/program.hpp"
#include "kernels/compiler/lower/rules.hpp"

namespace warpwalk::lower {

struct Bound {
  std::uint32_t first = 0;  // The instructions of its loop.
  std::uint32_t last = 0;
  Value gap;
  Type type = Type::s32;
};

// `bounds` are those that the program already keeps a gap for.
void watch_loop_bounds(Program& program, std::vector<Bound> bounds);

// For input `k` of a `loop` instruction, which holds `bits`.
Gap gap_of(const Instruction& loop, std::size_t k, Bits bits);

}  // namespace warpwalk::lower
