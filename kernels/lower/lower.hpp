// Lowers one kernel of a module to the program that both devices run.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "kernels/lower/program.hpp"
#include "kernels/ptx/interface.hpp"
#include "kernels/ptx/module.hpp"

namespace warpwalk::lower {

// Where the compiler warned that a variable is used before it is set.
struct UnsetUse {
  Place place;
  std::string name;
};

struct Context {
  const ptx::Module& module;
  ptx::UserFiles files;
  std::vector<std::string> file_names;
  // Where a global or constant variable is.
  std::function<Address(const ptx::Variable&)> locate;
  std::vector<UnsetUse> unset_uses;
  Address grid_workspace = 0;   // Where the blocks of a cooperative launch meet.
  bool prints_asserts = false;  // A failed assert first prints the name of its function.
};

// Throws InputError, at the user's line, for an instruction or a call that cannot be traced.
Program lower_kernel(const Context& context, const ptx::Function& kernel);

// What a pointer to the function holds. It lies in no array.
Address address_of_function(const ptx::Module& module, const std::string& name);

}  // namespace warpwalk::lower
