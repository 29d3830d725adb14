// Sizes are counted in 64 bits, but in a browser size_t has 32. Each one that input decides passes through
// here before anything is allocated by it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <new>

namespace warpwalk::inline base {

constexpr std::uint64_t largest_memory_size = std::numeric_limits<std::ptrdiff_t>::max();

inline std::size_t memory_size(std::uint64_t bytes) {
  if (bytes > largest_memory_size) throw std::bad_alloc();
  return static_cast<std::size_t>(bytes);
}

}  // namespace warpwalk::inline base
