// Follows a running launch from beside it, and stops it when asked to.
#pragma once

#include <functional>

#include "kernels/gpu/driver.hpp"

namespace warpwalk::gpu {

// Returns when the launch has ended. `control` holds its Control. `goes_on` is as in RunOptions.
void watch_launch(const Driver& driver, const Memory& control, std::uint64_t blocks,
                  const std::function<bool(double)>& goes_on);

}  // namespace warpwalk::gpu
