// The one step of the screening's hashes.
#pragma once

#include <cstdint>

namespace warpwalk::screening {

// Spreads a number over all 64 bits.
constexpr std::uint64_t mixed(std::uint64_t value) {
  value *= 0x9e3779b97f4a7c15;
  return (value ^ (value >> 29)) * 0xbf58476d1ce4e5b9;
}

}  // namespace warpwalk::screening
