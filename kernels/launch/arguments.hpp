// Gives each of a kernel's parameters its value, in the type that the kernel declares.
#pragma once

#include "kernels/launch/buffer_table.hpp"
#include "kernels/launch/spec/recipe.hpp"
#include "kernels/run/plan.hpp"

namespace warpwalk {

struct LaunchContext {
  const Recipe* recipe = nullptr;
  Plan* plan = nullptr;  // Its variables change where a flag names one.
  BufferTable* buffers = nullptr;
  DataContext* data = nullptr;
};

// Throws InputError. For a missing or unknown argument it lists the parameters, with a command to copy.
LaunchConfig configure_launch(const RecipeLaunch& launch, const KernelSignature& kernel,
                              const LaunchContext& context);

}  // namespace warpwalk
