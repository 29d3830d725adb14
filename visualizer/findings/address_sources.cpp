#include "visualizer/findings/address_sources.hpp"

#include <algorithm>
#include <set>

namespace warpwalk::findings {

std::vector<std::uint32_t> sites_behind_address(const Kernel& kernel, std::uint32_t site) {
  std::set<std::uint32_t> registers{kernel.sites.at(site).address};
  std::vector<std::uint32_t> sources;
  while (site-- > 0) {
    const Site& before = kernel.sites[site];
    if (std::ranges::none_of(before.results,
                             [&](std::uint32_t result) { return registers.contains(result); }))
      continue;
    sources.push_back(site);
    registers.insert(before.inputs.begin(), before.inputs.end());
  }
  return sources;
}

}  // namespace warpwalk::findings
