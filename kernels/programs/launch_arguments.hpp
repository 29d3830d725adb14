// A launch's arguments, read from the program. Arrays take their names and types from them.
#pragma once

#include "kernels/programs/runtime_state.hpp"

namespace warpwalk::programs {

struct LaunchArguments {
  std::vector<Argument> named;
  std::vector<Argument> bytes;        // All of them, unions and padding too.
  std::vector<std::uint32_t> arrays;  // Those that they point into.
};

// `table` is the address of the program's pointers to them.
LaunchArguments read_arguments(RuntimeState& runtime, const RegisteredKernel& registered,
                               std::uint64_t table);

}  // namespace warpwalk::programs
