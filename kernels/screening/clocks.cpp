#include "kernels/screening/clocks.hpp"

#include <algorithm>

namespace warpwalk::screening {

constexpr std::uint64_t most_joins_kept = 1 << 18;

Clocks::Clocks(std::uint64_t key_count) : joins_(std::clamp<std::uint64_t>(key_count, 1, most_joins_kept)) {
  while ((key_count >> (top_shift_ + digit_bits)) != 0) top_shift_ += digit_bits;
}

std::uint32_t Clocks::time(Clock clock, std::uint64_t key) const {
  for (int shift = top_shift_; shift >= 0 && clock != zero_clock; shift -= digit_bits)
    clock = nodes_[clock][(key >> shift) % Node().size()];
  return clock;
}

Clock Clocks::raised(Clock clock, std::uint64_t key, std::uint32_t time, int shift) {
  if (time == 0) return clock;
  Node node = nodes_[clock];
  std::uint32_t& slot = node[(key >> shift) % node.size()];
  slot = shift == 0 ? std::max(slot, time) : raised(slot, key, time, shift - digit_bits);
  return reuse_or_add(node, clock, clock);
}

Clock Clocks::joined(Clock a, Clock b, int shift) {
  if (a == b || b == zero_clock) return a;
  if (a == zero_clock) return b;
  if (a > b) std::swap(a, b);
  Join& kept = joins_[(((std::uint64_t{a} << 32 | b) * 0x9e3779b97f4a7c15) >> 32) % joins_.size()];
  if (kept.older == a && kept.newer == b) return kept.result;
  ++nodes_joined_;
  Node node;
  for (std::size_t k = 0; k < node.size(); ++k) {
    node[k] = shift == 0 ? std::max(nodes_[a][k], nodes_[b][k])
                         : joined(nodes_[a][k], nodes_[b][k], shift - digit_bits);
  }
  // The newer of two equal nodes is the one that others are likelier to hold.
  kept = {a, b, reuse_or_add(node, b, a)};
  return kept.result;
}

Clock Clocks::reuse_or_add(const Node& node, Clock a, Clock b) {
  if (node == nodes_[a]) return a;
  if (node == nodes_[b]) return b;
  nodes_.push_back(node);
  return static_cast<Clock>(nodes_.size() - 1);
}

}  // namespace warpwalk::screening
