// What each line costs, and notes on the lines that cost much more than they need.
#pragma once

#include <cstdint>
#include <functional>
#include <map>

#include "kernels/screening/access_cost.hpp"
#include "visualizer/findings/traced_launch.hpp"

namespace warpwalk::findings {

// Summed over the screened, or else the recorded, warps of every launch, for the code as written.
// optimised_costs.hpp has those of the optimised build.
struct LineCost {
  Cost shared_wavefronts;
  Cost global_sectors;
  Cost atomic_turns;
  std::uint64_t branches = 0;  // Each time that a warp comes to one.
  std::uint64_t divergent_branches = 0;

  LineCost& operator+=(const LineCost& other);
  bool operator==(const LineCost&) const = default;
};

using LineCosts = std::map<Place, LineCost>;

void add_to_line(SiteKind kind, const SiteTotal& total, LineCost& line);

// Whether what these lanes of a warp cost at a site is down to a bug, and so is worth no note.
using CostExcuse = std::function<bool(std::uint32_t site, std::uint32_t warp, LaneMask lanes)>;

// Adds `bank-conflict`, `uncoalesced`, `divergence` and `atomic-contention`.
void count_costs(const TracedLaunch& traced, LineCosts& costs, Findings& findings,
                 const CostExcuse& is_excused = {});

}  // namespace warpwalk::findings
