// Searches of one warp's history that stay quick however long it is. Warps are numbered as in the
// ExecutionOrder.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "visualizer/replay/execution_order.hpp"
#include "visualizer/replay/replay.hpp"

namespace warpwalk::diagrams {

class WarpIndex {
 public:
  WarpIndex(const replay::Replay& replay, std::uint32_t launch);

  // For each of `lanes`, its first tick from `tick` on; no_index if it has none.
  [[nodiscard]] replay::LaneTicks next_ticks(std::uint32_t warp, std::uint32_t tick, LaneMask lanes) const;

  // A request is an access to shared or global memory. Both give a tick, or no_index.
  [[nodiscard]] std::uint32_t request_from(std::uint32_t warp, std::uint32_t tick) const {
    return nearest_request(warp, tick, 1);
  }
  [[nodiscard]] std::uint32_t request_before(std::uint32_t warp, std::uint32_t tick) const {
    return nearest_request(warp, tick, -1);
  }

  // The order that costs are counted in, where lanes do not diverge to take turns at an atomic.
  [[nodiscard]] const replay::ExecutionOrder& cost_order() const {
    return together_ ? *together_ : replay_->order(launch_);
  }
  // The ticks of that order which hold a slice of the replay's own.
  [[nodiscard]] std::vector<std::uint32_t> cost_ticks(const replay::RecordSlice& slice) const;

 private:
  // Sums up a segment of a history, so that a search can pass over it.
  struct Segment {
    LaneMask lanes = 0;
    bool has_request = false;
    std::uint32_t lowest_position = no_index;
    std::uint32_t highest_position = 0;
  };
  using Segments = std::map<std::uint32_t, std::vector<Segment>>;  // By warp; only for long histories.

  [[nodiscard]] Segments sum_up(const replay::ExecutionOrder& order) const;
  [[nodiscard]] bool is_request(const replay::ExecutionOrder& order, const replay::RecordSlice& slice) const;
  [[nodiscard]] std::uint32_t nearest_request(std::uint32_t warp, std::uint32_t tick, int direction) const;

  const replay::Replay* replay_;
  std::uint32_t launch_;
  std::shared_ptr<const replay::ExecutionOrder> together_;  // Null if the replay's own order serves.
  Segments segments_;
  Segments together_segments_;
};

}  // namespace warpwalk::diagrams
