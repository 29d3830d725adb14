#include "kernels/timing/estimate/region_order.hpp"

#include <algorithm>
#include <tuple>

namespace warpwalk::estimate {
namespace {

struct OrderNode {
  std::vector<std::pair<std::uint32_t, float>> followers;  // Each with the cycles that it must wait.
  std::uint32_t unmet = 0;
  float height = 0;  // The longest chain of waits from here on.
  float ready_at = 0;
  bool holds_registers = false;
};

bool must_keep_order(const RegionStep& earlier, const RegionStep& later) {
  return (earlier.writes || later.writes) && earlier.memory == later.memory &&
         (earlier.base != later.base || earlier.offset == later.offset);
}

std::vector<OrderNode> dependences_in(std::span<const RegionStep> region, std::uint32_t first) {
  std::vector<OrderNode> nodes(region.size());
  std::vector<std::uint32_t> accesses;
  for (std::uint32_t at = 0; at < region.size(); ++at) {
    const auto follow = [&](std::size_t earlier, float cycles) {
      nodes[earlier].followers.emplace_back(at, cycles);
      ++nodes[at].unmet;
    };
    for (const std::uint32_t maker : region[at].makers) {
      if (maker != no_index && maker >= first) follow(maker - first, region[maker - first].latency);
    }
    if (region[at].memory == no_index) continue;
    for (const std::uint32_t earlier : accesses) {
      if (must_keep_order(region[earlier], region[at])) follow(earlier, 0);
    }
    accesses.push_back(at);
  }
  for (std::size_t at = nodes.size(); at-- > 0;) {
    nodes[at].height = region[at].latency;
    for (const auto& [follower, cycles] : nodes[at].followers)
      nodes[at].height = std::max(nodes[at].height, cycles + nodes[follower].height);
  }
  return nodes;
}

}  // namespace

std::vector<std::uint32_t> region_order(std::span<const RegionStep> region, std::uint32_t first,
                                        std::uint32_t free_registers) {
  std::vector<OrderNode> nodes = dependences_in(region, first);
  std::vector<std::uint32_t> ready;
  for (std::uint32_t at = 0; at < nodes.size(); ++at) {
    if (nodes[at].unmet == 0) ready.push_back(at);
  }
  std::vector<std::uint32_t> order;
  float now = 0;
  std::uint32_t held = 0;
  while (!ready.empty()) {
    // With no register to spare, a load waits for all else, and then goes in the source's order.
    const auto rank = [&](std::uint32_t at) {
      const bool lacks_room = region[at].loaded_words > 0 && held + region[at].loaded_words > free_registers;
      return lacks_room ? std::tuple{true, 0.0F, 0.0F, at}
                        : std::tuple{false, std::max(nodes[at].ready_at, now), -nodes[at].height, at};
    };
    const auto best = std::ranges::min_element(ready, {}, rank);
    const std::uint32_t at = *best;
    *best = ready.back();
    ready.pop_back();
    order.push_back(at);
    now = std::max(now, nodes[at].ready_at);
    for (const auto& [follower, cycles] : nodes[at].followers) {
      nodes[follower].ready_at = std::max(nodes[follower].ready_at, now + cycles);
      if (--nodes[follower].unmet == 0) ready.push_back(follower);
    }
    now += region[at].step.slots;
    for (const std::uint32_t maker : region[at].makers) {
      if (maker != no_index && maker >= first && std::exchange(nodes[maker - first].holds_registers, false))
        held -= region[maker - first].loaded_words;
    }
    nodes[at].holds_registers = !nodes[at].followers.empty();
    held += nodes[at].holds_registers ? region[at].loaded_words : 0U;
  }
  return order;
}

}  // namespace warpwalk::estimate
