// Stands in for libcuda.so.1. It runs no kernel, and goes wrong as the environment says:
//   MOCK_CALL, MOCK_ERROR   the call that fails, and its result
//   MOCK_AFTER              how often it works first
//   MOCK_ONLY_CARD          the one card on which it fails
//   MOCK_VERSION            the driver's CUDA version (13000)
//   MOCK_CARD, MOCK_SECOND_CARD  the compute capabilities of the first card (75), and of a second, if any
//   MOCK_ATTRIBUTE, MOCK_VALUE   an attribute's number, and its value in place of 65536
//   MOCK_MEMORY             1 if its memory is to hold what is written
//   MOCK_TELL               a call whose second argument is printed
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <tuple>

#include "kernels/devices/gpu/driver.hpp"

namespace {

int card = 0;
int times_called = 0;
int lasting_error = CUDA_SUCCESS;

int setting(const char* name, int otherwise) {
  const char* text = std::getenv(name);
  return text == nullptr ? otherwise : static_cast<int>(std::strtol(text, nullptr, 10));
}

bool is_named(const char* name, std::string_view call) {
  const char* text = std::getenv(name);
  return text != nullptr && call == text;
}

int attribute(int which) {
  const int capability = setting(card == 0 ? "MOCK_CARD" : "MOCK_SECOND_CARD", 75);
  if (which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) return capability / 10;
  if (which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR) return capability % 10;
  return which == setting("MOCK_ATTRIBUTE", 0) ? setting("MOCK_VALUE", 0) : 64 << 10;
}

void keep_memory(std::string_view call, void* first, std::size_t second, std::size_t third) {
  if (setting("MOCK_MEMORY", 0) == 0 || first == nullptr) return;
  if (call == "cuMemAlloc") *static_cast<void**>(first) = std::calloc(second, 1);
  if (call == "cuMemFree") std::free(first);
  if (call == "cuMemsetD8") std::memset(first, static_cast<unsigned char>(second), third);
  if (call == "cuMemcpyHtoD" || call == "cuMemcpyDtoH" || call == "cuMemcpyDtoD")
    std::memcpy(first, std::bit_cast<void*>(second), third);
}

int answer(std::string_view call, void* result, std::size_t second, std::size_t third) {
  const auto which = static_cast<int>(second);
  if (call == "cuDeviceGet") card = which;
  if (call.starts_with("cuMem") && lasting_error != CUDA_SUCCESS) return lasting_error;
  if (is_named("MOCK_CALL", call) && card == setting("MOCK_ONLY_CARD", card) &&
      times_called++ >= setting("MOCK_AFTER", 0)) {
    const int error = setting("MOCK_ERROR", CUDA_ERROR_UNKNOWN);
    // A kernel's failure ends the context.
    if (call == "cuStreamSynchronize") lasting_error = error;
    return error;
  }
  if (is_named("MOCK_TELL", call)) std::ignore = std::fprintf(stderr, "told %d\n", which);
  keep_memory(call, result, second, third);
  if (call == "cuMemAllocHost" || call == "cuMemAllocManaged")
    *static_cast<void**>(result) = ::operator new(which);
  if (call == "cuDriverGetVersion") *static_cast<int*>(result) = setting("MOCK_VERSION", 13000);
  if (call == "cuDeviceGetCount") *static_cast<int*>(result) = setting("MOCK_SECOND_CARD", 0) == 0 ? 1 : 2;
  if (call == "cuDeviceGetAttribute") *static_cast<int*>(result) = attribute(which);
  if (call == "cuDeviceTotalMem") *static_cast<std::size_t*>(result) = std::size_t{1} << 34;
  if (call == "cuDeviceGetName") {
    const std::string_view name = card == 0 ? "Mock GPU" : "Second GPU";
    name.copy(static_cast<char*>(result), name.size());
  }
  return CUDA_SUCCESS;
}

}  // namespace

// Each is exported under the name that cuda.h gives its current version.
#define MOCK_QUOTE(name) #name
#define MOCK_CALL(name)                                                                           \
  int mock_##name(void* result, std::size_t second, std::size_t third) __asm__(MOCK_QUOTE(name)); \
  int mock_##name(void* result, std::size_t second, std::size_t third) {                          \
    return answer(#name, result, second, third);                                                  \
  }
WARPWALK_DRIVER_CALLS(MOCK_CALL)  // NOLINT(readability-identifier-naming, misc-use-internal-linkage)
