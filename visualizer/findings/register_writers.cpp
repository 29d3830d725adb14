#include "visualizer/findings/register_writers.hpp"

#include <algorithm>

namespace warpwalk::findings {

RegisterWriters::RegisterWriters(const Kernel& kernel) : sites_(kernel.sites) {
  for (std::uint32_t at = 0; at < sites_.size(); ++at) {
    if (sites_[at].kind == SiteKind::jump || sites_[at].kind == SiteKind::branch)
      jumps_.emplace(sites_[at].target, at);
  }
}

std::vector<std::uint32_t> RegisterWriters::before(std::uint32_t site, std::uint32_t reg) const {
  if (reg == no_index) return {};
  std::vector<std::uint32_t> writers;
  std::vector<std::uint32_t> open{site};
  std::vector<bool> seen(sites_.size());
  const auto go_back_to = [&](std::uint32_t at) {
    if (seen[at]) return;
    seen[at] = true;
    (std::ranges::count(sites_[at].results, reg) != 0 ? writers : open).push_back(at);
  };
  while (!open.empty()) {
    const std::uint32_t at = open.back();
    open.pop_back();
    if (at > 0 && sites_[at - 1].kind != SiteKind::jump && sites_[at - 1].kind != SiteKind::exit)
      go_back_to(at - 1);
    for (auto [jump, end] = jumps_.equal_range(at); jump != end; ++jump) go_back_to(jump->second);
  }
  return writers;
}

}  // namespace warpwalk::findings
