// Configures a launch: its shape, and each parameter's value in the type that the kernel declares.
#pragma once

#include "kernels/launch/buffer_table.hpp"
#include "kernels/launch/spec/recipe.hpp"
#include "kernels/run/plan.hpp"

namespace warpwalk::launch {

struct LaunchContext {
  const spec::Recipe* recipe = nullptr;
  run::Plan* plan = nullptr;  // Its variables change where a flag names one.
  BufferTable* buffers = nullptr;
  data::DataContext* data = nullptr;
};

// Throws InputError. For a missing or unknown argument it lists the parameters, with a command to copy.
LaunchConfig configure_launch(const spec::RecipeLaunch& launch, const ptx::KernelSignature& kernel,
                              const LaunchContext& context);

}  // namespace warpwalk::launch
