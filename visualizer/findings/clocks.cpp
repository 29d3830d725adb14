#include "visualizer/findings/clocks.hpp"

#include <algorithm>

namespace warpwalk {

Clocks::Clocks(std::uint64_t key_count) {
  while ((key_count >> (top_shift_ + digit_bits)) != 0) top_shift_ += digit_bits;
}

std::uint32_t Clocks::time(Clock clock, std::uint64_t key) const {
  for (int shift = top_shift_; shift >= 0 && clock != zero_clock; shift -= digit_bits)
    clock = nodes_[clock][(key >> shift) % Node().size()];
  return clock;
}

Clock Clocks::raised(Clock clock, std::uint64_t key, std::uint32_t time, int shift) {
  Node node = nodes_[clock];
  std::uint32_t& slot = node[(key >> shift) % node.size()];
  slot = shift == 0 ? std::max(slot, time) : raised(slot, key, time, shift - digit_bits);
  return reuse_or_add(node, clock, clock);
}

Clock Clocks::joined(Clock a, Clock b, int shift) {
  if (a == b || b == zero_clock) return a;
  if (a == zero_clock) return b;
  Node node;
  for (std::size_t k = 0; k < node.size(); ++k) {
    node[k] = shift == 0 ? std::max(nodes_[a][k], nodes_[b][k])
                         : joined(nodes_[a][k], nodes_[b][k], shift - digit_bits);
  }
  // The newer of two equal nodes is the one that others are likelier to hold.
  return reuse_or_add(node, std::max(a, b), std::min(a, b));
}

Clock Clocks::reuse_or_add(const Node& node, Clock a, Clock b) {
  if (node == nodes_[a]) return a;
  if (node == nodes_[b]) return b;
  nodes_.push_back(node);
  return static_cast<Clock>(nodes_.size() - 1);
}

}  // namespace warpwalk
