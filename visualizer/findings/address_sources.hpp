// What an access computes its address from.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/trace/kernel.hpp"

namespace warpwalk::findings {

// The sites whose results may go into the address of the access at `site`, as far back as the nearest loads.
std::vector<std::uint32_t> sites_behind_address(const Kernel& kernel, std::uint32_t site);

}  // namespace warpwalk::findings
