#include "kernels/screening/access_cost.hpp"

#include <algorithm>

namespace warpwalk::screening {
namespace {

// The addresses of some lanes, in units, rising.
class Units {
 public:
  Units(const WarpAccess& access, LaneMask lanes, std::uint32_t unit) {
    const int shift = std::countr_zero(unit);
    for_each_lane(lanes, [&](std::uint32_t lane) { values_[count_++] = access.addresses[lane] >> shift; });
    if (!std::ranges::is_sorted(all())) std::ranges::sort(all());
  }

  std::span<Bits> all() { return std::span(values_).first(count_); }

  std::span<Bits> distinct() {
    count_ -= std::ranges::unique(all()).size();
    return all();
  }

 private:
  LaneValues values_{};
  std::size_t count_ = 0;
};

bool matches_partners(const WarpAccess& access, std::uint32_t distance) {
  bool matches = true;
  for_each_lane(access.lanes, [&](std::uint32_t lane) {
    const std::uint32_t partner = lane ^ distance;
    matches =
        matches && (!has_lane(access.lanes, partner) || access.addresses[partner] == access.addresses[lane]);
  });
  return matches;
}

// Runs of neighbouring lanes on adjacent elements that fill a sector or more, as the rows of a 2-D block do.
std::uint64_t long_runs(const WarpAccess& access) {
  std::uint64_t runs = 0;
  std::uint32_t length = 0;
  Address next = 0;
  for_each_lane(access.lanes, [&](std::uint32_t lane) {
    length = access.addresses[lane] == next ? length + 1 : 1;
    next = access.addresses[lane] + access.width;
    runs += length == std::max(sector_size / access.width, 8U) ? 1 : 0;
  });
  return runs;
}

}  // namespace

std::uint32_t lanes_served_together(const WarpAccess& access) {
  if (access.width <= bank_width) return warp_size;
  const bool doubles = access.is_load && (matches_partners(access, 1) || matches_partners(access, 2));
  return bank_count * bank_width / access.width * (doubles ? 2 : 1);
}

Cost shared_cost(const WarpAccess& access) {
  // A wide access is aligned, so it takes a whole group of banks, which count as one.
  const std::uint32_t unit = std::max(access.width, bank_width);
  const std::uint32_t banks = bank_count * bank_width / unit;
  const std::uint32_t together = lanes_served_together(access);
  Cost cost;
  for (std::uint32_t first = 0; first < warp_size; first += together) {
    const auto group = static_cast<LaneMask>(((Bits{1} << together) - 1) << first) & access.lanes;
    if (group == 0) continue;
    std::array<std::uint8_t, bank_count> words{};
    Units units(access, group, unit);
    for (const Bits word : units.distinct()) ++words[word & (banks - 1)];
    cost += {std::ranges::max(words), 1};
  }
  return cost;
}

Cost global_cost(const WarpAccess& access) {
  const std::uint64_t bytes = Units(access, access.lanes, access.width).distinct().size() * access.width;
  return {Units(access, access.lanes, sector_size).distinct().size(),
          (bytes + sector_size - 1) / sector_size};
}

bool is_excessive(const WarpAccess& access, Cost cost, bool is_shared) {
  if (is_shared) return cost.actual > cost.ideal;
  // Idle lanes leave gaps in a run of neighbours, and one that starts within a sector costs one more. No
  // layout avoids either everywhere.
  const auto lanes =
      static_cast<std::uint64_t>(std::bit_width(access.lanes >> std::countr_zero(access.lanes)));
  const std::uint64_t adjacent = ((lanes * access.width) + sector_size - 1) / sector_size;
  return cost.actual > adjacent + 1 && cost.actual > adjacent + long_runs(access);
}

Cost atomic_cost(const WarpAccess& access) {
  Units units(access, access.lanes, 1);
  const std::span<const Bits> addresses = units.all();
  std::uint64_t most = 0;
  for (std::size_t first = 0, k = 0; k < addresses.size(); ++k) {
    if (addresses[k] != addresses[first]) first = k;
    most = std::max<std::uint64_t>(most, k + 1 - first);
  }
  return {most, 1};
}

}  // namespace warpwalk::screening
