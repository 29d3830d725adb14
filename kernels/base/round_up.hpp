// Rounding a size up to a whole number of units.
#pragma once

#include <cstdint>

namespace warpwalk::inline base {

constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

}  // namespace warpwalk::inline base
