// Searches of one warp's history that stay quick however long it is. Warps are numbered as in the Order.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "visualizer/replay/replay.hpp"

namespace warpwalk {

struct Piece;

class WarpIndex {
 public:
  WarpIndex(const Replay& replay, std::uint32_t launch);

  // For each of `lanes`, its first beat from `beat` on; no_index if it has none.
  [[nodiscard]] std::array<std::uint32_t, warp_size> next_beats(std::uint32_t warp, std::uint32_t beat,
                                                                LaneMask lanes) const;

  // A request is an access to shared or global memory. Both give a beat, or no_index.
  [[nodiscard]] std::uint32_t request_from(std::uint32_t warp, std::uint32_t beat) const {
    return nearest_request(warp, beat, 1);
  }
  [[nodiscard]] std::uint32_t request_before(std::uint32_t warp, std::uint32_t beat) const {
    return nearest_request(warp, beat, -1);
  }

  // The order that costs are counted in, where lanes do not part to take turns at an atomic.
  [[nodiscard]] const Order& cost_order() const { return together_ ? *together_ : replay_->order(launch_); }
  // The beats of that order which hold a piece of the replay's own.
  [[nodiscard]] std::vector<std::uint32_t> cost_beats(const Piece& piece) const;

 private:
  // Sums up a stretch of a history, so that a search can pass over it.
  struct Stretch {
    LaneMask lanes = 0;
    bool has_request = false;
    std::uint32_t lowest_position = no_index;
    std::uint32_t highest_position = 0;
  };
  using Stretches = std::map<std::uint32_t, std::vector<Stretch>>;  // By warp; only for long histories.

  [[nodiscard]] Stretches sum_up(const Order& order) const;
  [[nodiscard]] bool is_request(const Order& order, const Piece& piece) const;
  [[nodiscard]] std::uint32_t nearest_request(std::uint32_t warp, std::uint32_t beat, int direction) const;

  const Replay* replay_;
  std::uint32_t launch_;
  std::shared_ptr<const Order> together_;  // Null if the replay's own order serves.
  Stretches stretches_;
  Stretches together_stretches_;
};

}  // namespace warpwalk
