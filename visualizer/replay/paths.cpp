#include "visualizer/replay/paths.hpp"

#include <algorithm>
#include <ranges>

namespace warpwalk::replay {

Paths::Paths(const Kernel& kernel)
    : kernel_(&kernel), stops_(kernel.sites.size(), no_index), advances_(kernel.sites.size()) {
  const auto count = static_cast<std::uint32_t>(kernel.sites.size());
  for (std::uint32_t k = count; k-- > 0;) {
    const Site& site = kernel.sites[k];
    const bool jumps = site.kind == SiteKind::jump;
    if (site.recorded || (jumps && site.target <= k)) {
      stops_[k] = k;
    } else if (site.kind != SiteKind::exit) {
      stops_[k] = stop_from(jumps ? site.target : k + 1);
    }
  }
  for (std::uint32_t k = 0; k < count; ++k) {
    const Site& site = kernel.sites[k];
    const bool moves = site.kind == SiteKind::jump || site.kind == SiteKind::branch;
    if (moves && site.target <= k && !site.in_library) add_loop(site.target, k);
  }
}

void Paths::add_loop(std::uint32_t first, std::uint32_t last) {
  const std::vector<Site>& sites = kernel_->sites;
  Loop loop{.first = first, .last = last, .head = stop_from(first), .advance = last};
  if (!loop.holds(loop.head) || !sites[loop.head].recorded) return;
  const Place place = sites[loop.head].place;

  bool one_line = true;
  Place lowest = place;  // A third clause on a line of its own runs last, but is not last in the source.
  for (std::uint32_t k = loop.head; k <= last; ++k) {
    if (!sites[k].recorded) continue;
    one_line = one_line && sites[k].place == place;
    lowest = std::max(lowest, sites[k].place);
    if (one_line && loop.test == no_index && sites[k].kind == SiteKind::branch &&
        !(loop.holds(stop_from(sites[k].target)) && loop.holds(stop_from(k + 1)))) {
      loop.test = k;
    }
  }

  // Where the whole loop is on one line, its third clause is what assigns the variables of its first.
  const auto begins_loop = [&](std::uint32_t variable) {
    return std::any_of(sites.begin(), sites.begin() + first, [&](const Site& site) {
      return site.kind == SiteKind::set && site.variable == variable && site.place == place;
    });
  };
  for (std::uint32_t k = last; k-- > loop.head + 1;) {
    if (!sites[k].recorded) continue;
    if (sites[k].place != place && !(sites[k].frame == sites[loop.head].frame && sites[k].place < lowest))
      break;
    if (one_line && (sites[k].kind != SiteKind::set || !begins_loop(sites[k].variable))) break;
    loop.advance = k;
  }
  std::fill(advances_.begin() + loop.advance, advances_.begin() + last, true);
  loops_.push_back(loop);
}

bool Paths::ends_from(std::uint32_t site) const {
  std::uint32_t stop = stop_from(site);
  if (stop != no_index && !kernel_->sites[stop].recorded) stop = stop_from(kernel_->sites[stop].target);
  return stop == no_index;
}

const Loop* Paths::innermost_loop(std::uint32_t site) const {
  const auto found = std::ranges::find_if(loops_, [&](const Loop& loop) { return loop.holds(site); });
  return found == loops_.end() ? nullptr : &*found;
}

const Loop* Paths::outermost_loop(std::uint32_t site) const {
  for (const Loop& loop : std::views::reverse(loops_)) {
    if (loop.holds(site)) return &loop;
  }
  return nullptr;
}

std::vector<bool> reachable_sites(const Kernel& kernel, std::uint32_t start) {
  std::vector<bool> seen(kernel.sites.size());
  for (std::vector<std::uint32_t> starts{start}; !starts.empty();) {
    std::uint32_t at = starts.back();
    for (starts.pop_back(); at < seen.size() && !seen[at]; ++at) {
      seen[at] = true;
      const Site& site = kernel.sites[at];
      if (site.target != no_index) starts.push_back(site.target);
      if (site.kind == SiteKind::jump || site.kind == SiteKind::exit) break;
    }
  }
  return seen;
}

}  // namespace warpwalk::replay
