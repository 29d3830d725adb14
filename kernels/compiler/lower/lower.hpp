// Lowers one kernel of a module to the program that both devices run.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "kernels/compiler/lower/program.hpp"
#include "kernels/compiler/ptx/interface.hpp"
#include "kernels/compiler/ptx/module.hpp"

namespace warpwalk::lower {

// Where the compiler warned that a variable is used before it is set.
struct UnsetUse {
  Place start;  // Of its statement.
  Place place;
  std::string name;
};

// A smaller grid that stands for `grid`: its block k has the index `k * stride`, in each dimension.
struct GridSample {
  Dim3 grid;
  Dim3 stride;
};

struct Context {
  const ptx::Module& module;
  ptx::UserFiles files;
  std::vector<std::string> file_names;
  // Where a global or constant variable is.
  std::function<Address(const ptx::Variable&)> locate;
  std::vector<std::string>
      missing_returns;  // The functions that the compiler warned of, without their scope.
  std::vector<UnsetUse> unset_uses;
  Address grid_workspace = 0;          // Where the blocks of a cooperative launch meet.
  bool prints_asserts = false;         // A failed assert first prints the name of its function.
  std::uint32_t stack_limit = 0;       // Bytes of stack that the program asked for, if it did.
  std::vector<Place> zero_divisors;    // Where the compiler warned of a constant one.
  std::vector<Place> wild_subscripts;  // Where it warned of a constant index that is out of range.
  compiler::LazyFacts facts;
  // The toolkit rounds to bfloat16 and smaller types with integers. For the CPU device alone, this puts a cvt
  // before that, which names the type and changes nothing unless its rounding is perturbed.
  bool exposes_narrowing = false;
  std::optional<GridSample> sample;
};

// Throws InputError, at the user's line, for an instruction or a call that cannot be traced.
Program lower_kernel(const Context& context, const ptx::Function& kernel);

// The same for an optimised build with line numbers, which has no variables and no guards but memory's.
// Its blocks are put in order, and shared accesses are merged as ptxas would. A GPU has no instruction for a
// `loop`, which follows the loop's own branch.
Program lower_optimised(const Context& context, const ptx::Function& kernel);

// What a pointer to the function holds. It lies in no array.
Address address_of_function(const std::string& name);

}  // namespace warpwalk::lower
