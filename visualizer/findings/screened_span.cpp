#include "visualizer/findings/screened_span.hpp"

#include <algorithm>

#include "kernels/screening/access_cost.hpp"

namespace warpwalk::findings {

ScreenedSpan screened_span(const TracedLaunch& traced, SiteKind kind, unsigned region) {
  SiteTotal sum;
  std::uint64_t sites = 0;
  for (const SiteTotal& total : traced.launch.screening.value().totals) {
    if (total.region != region || traced.kernel.sites[total.site].kind != kind) continue;
    sum += total;
    ++sites;
  }
  const Array& array = *traced.array_at(address_in(region));
  sum.end = std::min(sum.end, array.size);
  if (sum.first >= sum.end) return {};
  // Each site's last warp may fill only part of a sector.
  const std::uint64_t sectors = (sum.end - sum.first) / screening::sector_size;
  const bool has_no_repeats = sum.cost.ideal <= sectors + sites;
  return {sum.first / array.element.size, (sum.end + array.element.size - 1) / array.element.size,
          has_no_repeats, has_no_repeats && sum.cost.ideal >= sectors};
}

bool is_whole_or_screened(const TracedLaunch& traced) {
  return traced.order.is_whole() || (traced.launch.screening && !traced.launch.blocks.empty() &&
                                     std::ranges::all_of(traced.launch.blocks, &RecordedBlock::complete));
}

}  // namespace warpwalk::findings
