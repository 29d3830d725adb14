// The shape of a kernel's code: its loops, and where a thread goes between two records.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/trace/records.hpp"

namespace warpwalk::replay {

// A loop in the user's code.
struct Loop {
  std::uint32_t first = 0;
  std::uint32_t last = 0;         // The backward jump.
  std::uint32_t head = 0;         // The first recorded site.
  std::uint32_t test = no_index;  // The branch that leaves it, if that is on the line of its head.
  std::uint32_t advance = 0;      // Where the third clause of a `for` begins; `last` if it has none.

  [[nodiscard]] bool holds(std::uint32_t site) const { return site >= first && site <= last; }
};

class Paths {
 public:
  explicit Paths(const Kernel& kernel);

  // The first site from `site` on that is recorded or jumps back; no_index if the thread ends first.
  [[nodiscard]] std::uint32_t stop_from(std::uint32_t site) const {
    return site < stops_.size() ? stops_[site] : no_index;
  }

  // Whether a thread at `site` ends without another record.
  [[nodiscard]] bool ends_from(std::uint32_t site) const;

  [[nodiscard]] bool advances_loop(std::uint32_t site) const { return advances_[site]; }

  // Null outside the user's loops.
  [[nodiscard]] const Loop* innermost_loop(std::uint32_t site) const;
  [[nodiscard]] const Loop* outermost_loop(std::uint32_t site) const;

 private:
  void add_loop(std::uint32_t first, std::uint32_t last);

  const Kernel* kernel_;
  std::vector<std::uint32_t> stops_;
  std::vector<Loop> loops_;  // By last site, so inner ones come first.
  std::vector<bool> advances_;
};

// Visits the unrecorded sites that a thread passes from `site` to its next record, jumps included.
// Returns the site at which it stops.
template <typename Visit>
std::uint32_t walk_unrecorded(const Kernel& kernel, std::uint32_t site, Visit visit) {
  // No such walk passes a site twice; the count keeps a damaged kernel from holding us here.
  for (std::size_t left = kernel.sites.size(); left > 0 && site < kernel.sites.size(); --left) {
    const Site& here = kernel.sites[site];
    if (here.recorded || here.kind == SiteKind::exit) break;
    visit(site);
    site = here.kind == SiteKind::jump ? here.target : site + 1;
  }
  return site;
}

// For each site, whether some path from `start` comes to it.
std::vector<bool> reachable_sites(const Kernel& kernel, std::uint32_t start);

constexpr bool is_warp_collective(SiteKind kind) {
  return kind == SiteKind::warp_barrier || kind == SiteKind::shuffle || kind == SiteKind::vote;
}
inline bool is_sync_point(const Site& site) {
  return site.kind == SiteKind::barrier || is_warp_collective(site.kind);
}

}  // namespace warpwalk::replay
