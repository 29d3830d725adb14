// Finds the indices of arrays that lie inside another array or a struct, where an overrun stays in its
// region.
//
// Debug PTX adds each index to an address by itself, so the declared types tell which dimension it is for.
// But `tile[0][k]` looks just like `(&tile[0][0])[k]`, which is no bug. So the guard lets the access through,
// and its fault counts only if the source has that subscript.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "kernels/compiler/lower/source_map.hpp"

namespace warpwalk::lower {

struct RowSubscript {
  std::uint32_t at = 0;  // The instruction that adds it.
  // The index is this register, if there is one, plus `addend`.
  std::uint32_t reg = no_index;
  Bits addend = 0;
  std::uint64_t length = 0;
  std::string row;              // "tile[...]", "cell.counts".
  std::set<std::string> roots;  // The variables that its expression may start from.
  std::uint32_t alike = 0;      // How many of its statement's subscripts the source cannot tell from it.
};

// One that must be in range for an access, at `offset` from the address in a register.
struct RowGuard {
  RowSubscript subscript;
  std::uint32_t address = 0;
  Bits offset = 0;
};

// By the instruction that makes the access, or hands its address to a function that does.
using RowGuards = std::multimap<std::uint32_t, RowGuard>;

RowGuards find_row_guards(const ptx::Module& module, const ptx::Function& function, const RegisterUse& use,
                          const SourceMap& source);

// For the `check` of a `row_overrun`. False where nothing is known of the source.
bool is_subscript_in_source(const Program& program, std::uint32_t site);

}  // namespace warpwalk::lower
