// Choosing a device.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "kernels/device/device.hpp"

namespace warpwalk {

enum class DeviceChoice : std::uint8_t { automatic, gpu, cpu };

struct OpenedDevice {
  std::unique_ptr<Device> device;
  std::string why_no_gpu;  // If `automatic` fell back to the CPU.
};

// A device serves any number of runs. Throws InputError if a GPU is demanded and none works.
OpenedDevice open_device(DeviceChoice choice);

}  // namespace warpwalk
