// Ties a PTX function's instructions to the user's source: its lines, its blocks, and the assignments to its
// variables.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "kernels/compiler/lower/program.hpp"
#include "kernels/compiler/lower/register_use.hpp"
#include "kernels/compiler/ptx/interface.hpp"
#include "kernels/compiler/ptx/module.hpp"

namespace warpwalk::lower {

// The function's body, a block in it, or a call that the compiler inlined.
struct SourceScope {
  std::uint32_t parent = no_index;
  std::string function;
  bool is_users = false;
  std::optional<Place> call;  // The innermost call in the user's source that was inlined around it.
};

struct SourceVariable {
  std::string name;
  Place declared;
  std::uint32_t scope = 0;
  std::optional<Scalar> scalar;
  // If it lives on the stack: its shape, and its place in a variable of the function.
  std::optional<Array> array;
  std::uint32_t home = no_index;
  std::uint64_t offset = 0;
};

struct Assignment {
  std::uint32_t variable = 0;
  std::uint32_t reg = 0;
};

struct SourceMap {
  SourceMap(const ptx::Module& module, const ptx::Function& function, const RegisterUse& use,
            const ptx::UserFiles& files);
  // For an optimised build, which has only lines.
  SourceMap(const ptx::Function& function, const ptx::UserFiles& files);

  // Whether the instruction's statement goes on to one of these lines. It has only its first as its place.
  [[nodiscard]] bool holds_line_of(std::uint32_t instruction, const std::vector<Place>& places) const;

  std::vector<SourceScope> scopes;
  std::vector<SourceVariable> variables;
  std::map<std::uint32_t, std::string> register_names;  // Of those that hold a variable.

  // By instruction.
  std::vector<std::uint32_t> scope_of;
  std::vector<std::optional<Place>> place_of;  // Nothing in library code.
  std::multimap<std::uint32_t, Assignment> assignments;
  // The early ones. Where the PTX leaves it open whether they are returns, they have the function's name.
  std::map<std::uint32_t, std::string> returns;
};

// Gives each instruction on line 0 a neighbour's line, before any is moved.
void fill_in_lines(ptx::Function& function);

// Asks the source about the early returns left open, if the kernel has a barrier or warp operation for them
// to miss.
void settle_early_returns(Program& program);

}  // namespace warpwalk::lower
