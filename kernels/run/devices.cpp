#include "kernels/run/devices.hpp"

#include "kernels/base/error.hpp"
#include "kernels/cpu/cpu_device.hpp"
#include "kernels/gpu/gpu_device.hpp"

namespace warpwalk {

OpenedDevice open_device(DeviceChoice choice) {
  if (choice == DeviceChoice::cpu) return {open_cpu_device()};
  try {
    return {open_gpu_device()};
  } catch (const InputError& error) {
    if (choice == DeviceChoice::gpu) throw;
    return {open_cpu_device(), error.what()};
  }
}

}  // namespace warpwalk
