// Trouble that lies with the GPU or its driver, so the CPU device can still do the work.
#pragma once

#include "kernels/base/error.hpp"

namespace warpwalk::devices {

struct GpuUnable : InputError {
  using InputError::InputError;
};

}  // namespace warpwalk::devices
