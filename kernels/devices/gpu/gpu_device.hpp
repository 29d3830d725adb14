// The GPU device: the real kernel, with probes that write its trace into a buffer on the card.
#pragma once

#include <memory>

#include "kernels/devices/device.hpp"

namespace warpwalk::gpu {

// Throws InputError if no GPU works.
std::unique_ptr<devices::Device> open_gpu_device();

}  // namespace warpwalk::gpu
