// The CPU device: an interpreter that gives the trace that a GPU gives, and the same one every time.
#pragma once

#include <memory>

#include "kernels/device/device.hpp"

namespace warpwalk {

std::unique_ptr<Device> open_cpu_device();

}  // namespace warpwalk
