// A kernel that a library such as Thrust launched for a program. All of it has the place of the host's call.
#pragma once

#include <algorithm>

#include "kernels/trace/kernel.hpp"

namespace warpwalk::inline trace {

inline bool is_library_kernel(const Kernel& kernel) {
  return !kernel.sites.empty() && std::ranges::all_of(kernel.sites, &Site::in_library);
}

}  // namespace warpwalk::inline trace
