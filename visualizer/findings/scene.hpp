// One launch of a replay, with what every analysis asks of it. A `lane` here is warp * warp_size + lane, with
// warps numbered as in the launch's Order.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "visualizer/findings/finding.hpp"
#include "visualizer/replay/order.hpp"

namespace warpwalk {

// One thread at one beat.
struct Act {
  std::uint32_t beat = 0;
  std::uint32_t lane = 0;

  auto operator<=>(const Act&) const = default;
};

struct Scene {
  Scene(const Replay& whole, std::uint32_t launch_number);

  const Replay& replay;
  std::uint32_t number;
  const Launch& launch;
  const Kernel& kernel;
  const Order& order;
  std::uint32_t lanes_per_block;

  // Among the recorded blocks.
  [[nodiscard]] std::uint32_t block_of(std::uint32_t lane) const { return lane / lanes_per_block; }
  [[nodiscard]] const Array* array_at(Address address) const {
    return find_array(replay.trace(), launch, address);
  }

  // Tells apart the copies of an array: the block for a shared one, the lane for a local one.
  [[nodiscard]] std::uint32_t owner(const Array& array, std::uint32_t lane) const {
    if (array.space == Space::local) return lane;
    return array.space == Space::shared ? block_of(lane) : 0;
  }

  // "thread 3 of block 1".
  [[nodiscard]] std::string who(std::uint32_t lane) const;
  // "cell[3]"; for an array with no name, what can be said of it.
  [[nodiscard]] std::string cell_name(Address address, std::uint32_t size) const;
  // "line 7", with its file if that is a header.
  [[nodiscard]] std::string line(Place place) const;
  [[nodiscard]] std::string_view source_line(Place place) const;

  // A finding that struck once, at this act, with no words yet.
  [[nodiscard]] Finding finding_at(FindingKind kind, Act act) const;
};

// "reads", "writes", "updates".
std::string_view verb_of(const Site& access);

// Whether `word` stands in the text as a whole identifier.
bool has_word(std::string_view text, std::string_view word);

}  // namespace warpwalk
