#include "kernels/programs/failure.hpp"

#include <dlfcn.h>

#include "kernels/base/error.hpp"
#include "kernels/compiler/source/nvrtc.hpp"
#include "messages/program_runs.hpp"

namespace warpwalk::programs {
namespace {

// These two functions need no driver.
std::string ask_toolkit(const char* function, cudaError_t code) {
  static const std::filesystem::path path = source::find_toolkit().library.parent_path() / "libcudart.so.13";
  static void* const library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* found = library != nullptr ? dlsym(library, function) : nullptr;
  if (found == nullptr) throw InputError(path.string(), 0, msg::toolkit_part_missing());
  return reinterpret_cast<const char* (*)(cudaError_t)>(found)(code);
}

}  // namespace

std::string error_name(cudaError_t code) { return ask_toolkit("cudaGetErrorName", code); }
std::string error_string(cudaError_t code) { return ask_toolkit("cudaGetErrorString", code); }

}  // namespace warpwalk::programs
