// Which accesses must come before which, for every load to find the value that it really read.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "kernels/trace/address.hpp"
#include "kernels/trace/value.hpp"

namespace warpwalk::replay {

struct OrderedAccess {
  Address address = 0;
  Bits order = 0;
  std::uint32_t owner = 0;   // The block or thread whose copy of the array it is.
  std::uint32_t detail = 0;  // The caller's own, which also breaks ties.
  std::uint8_t size = 0;
  bool is_plain_load = false;  // These need not wait for each other.
};

// An access waits for the earlier ones that it overlaps.
class DependencyGraph {
 public:
  DependencyGraph() = default;
  // Sorts the accesses. Each one's turn is then its index.
  explicit DependencyGraph(std::vector<OrderedAccess>& accesses);

  [[nodiscard]] std::size_t size() const { return waits_.size(); }
  [[nodiscard]] bool is_due(std::uint32_t turn) const { return waits_[turn] == 0; }

  // Calls `on_due` with each turn that waited for this one last.
  template <typename OnDue>
  void take(std::uint32_t turn, OnDue on_due) {
    for (std::uint32_t edge = last_edges_[turn]; edge != 0; edge = edges_[edge].next) {
      if (--waits_[edges_[edge].to] == 0) on_due(edges_[edge].to);
    }
  }

 private:
  struct Dependency {
    std::uint32_t to = 0;
    std::uint32_t next = 0;  // From the same turn. 0 ends the list.
  };

  void link(std::uint32_t from, std::uint32_t to) {
    edges_.push_back({to, std::exchange(last_edges_[from], static_cast<std::uint32_t>(edges_.size()))});
    ++waits_[to];
  }

  std::vector<std::uint32_t> waits_;
  std::vector<std::uint32_t> last_edges_;
  std::vector<Dependency> edges_{Dependency{}};
};

}  // namespace warpwalk::replay
