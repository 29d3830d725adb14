// Random numbers by a linear congruential generator, since making a gigabyte must take less than timing it.
#pragma once

#include <cstdint>

namespace warpwalk::timing {

class QuickRandom {
 public:
  explicit QuickRandom(std::uint64_t seed) : state_(seed * 0x9e3779b97f4a7c15) {}

  std::uint32_t next() {
    state_ = (state_ * 6364136223846793005) + 1442695040888963407;
    return static_cast<std::uint32_t>(state_ >> 32);
  }
  std::uint32_t below(std::uint64_t end) { return static_cast<std::uint32_t>((next() * end) >> 32); }

 private:
  std::uint64_t state_;
};

}  // namespace warpwalk::timing
