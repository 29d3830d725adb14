#include "kernels/gpu/gpu_device.hpp"

#include "kernels/base/error.hpp"
#include "kernels/gpu/driver.hpp"

namespace warpwalk {

std::unique_ptr<Device> open_gpu_device() {
  const gpu::Driver driver;
  throw InputError("this build cannot trace on a GPU");
}

}  // namespace warpwalk
