#include "kernels/screening/access_pattern.hpp"

#include <algorithm>
#include <bit>

#include "kernels/base/vectorised.hpp"

namespace warpwalk::screening {
namespace {

// Whether any has changed.
WARPWALK_VECTORISED bool update_steps(const LaneValues& addresses, LaneMask lanes, Address first,
                                      LaneValues& __restrict steps) {
  Bits changes = 0;
  for (Bits lane = 0; lane < warp_size; ++lane) {
    const Bits step = (addresses[lane] - first) & (0 - ((Bits{lanes} >> lane) & 1));
    changes |= step ^ steps[lane];
    steps[lane] = step;
  }
  return changes != 0;
}

}  // namespace

void AccessPattern::fit(const WarpAccess& access, Address shift, bool is_in_shared) {
  const Address first = access.addresses[static_cast<std::size_t>(std::countr_zero(access.lanes))];
  if (update_steps(access.addresses, access.lanes, first, steps) || lanes != access.lanes ||
      is_shared != is_in_shared) {
    lanes = access.lanes;
    is_shared = is_in_shared;
    known_costs_ = excessive_costs_ = 0;
    sort_lanes();
  }
  const auto phase = static_cast<std::uint32_t>((first + shift) % (is_shared ? bank_width : sector_size));
  if (!has_lane(known_costs_, phase)) {
    LaneValues addresses = access.addresses;
    for (Address& address : addresses) address += shift;
    const WarpAccess shifted{addresses, lanes, access.width, access.is_load};
    costs_[phase] = is_shared ? shared_cost(shifted) : global_cost(shifted);
    known_costs_ |= 1U << phase;
    if (screening::is_excessive(shifted, costs_[phase], is_shared)) excessive_costs_ |= 1U << phase;
  }
  cost = costs_[phase];
  is_excessive = has_lane(excessive_costs_, phase);
}

void AccessPattern::sort_lanes() {
  // Each lane's step above its number, so that one sort brings together the lanes at an address.
  std::array<std::int64_t, warp_size> sorted{};
  std::size_t count = 0;
  hash = lanes;
  for_each_lane(lanes, [&](std::uint32_t lane) {
    sorted[count++] = static_cast<std::int64_t>((steps[lane] * warp_size) + lane);
    hash = (hash * 0x100000001b3) + steps[lane];
  });
  const std::span<std::int64_t> keys(sorted.data(), count);
  if (!std::ranges::is_sorted(keys)) std::ranges::sort(keys);
  const auto lane_of = [](std::int64_t key) { return static_cast<std::uint8_t>(key & (warp_size - 1)); };
  lowest = static_cast<std::int64_t>(steps[lane_of(keys.front())]);
  highest = static_cast<std::int64_t>(steps[lane_of(keys.back())]);
  distinct = 0;
  turns = {0, 1};
  for (std::size_t begin = 0, end = 0; begin < count; begin = end) {
    const std::uint8_t lane = lane_of(keys[begin]);
    while (end < count && steps[lane_of(keys[end])] == steps[lane]) ++end;
    distinct |= LaneMask{1} << lane;
    partners[lane] = lane_of(keys[end - 1]);
    turns.actual = std::max<std::uint64_t>(turns.actual, end - begin);
  }
}

}  // namespace warpwalk::screening
