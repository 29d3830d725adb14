// Exactly which bytes of global and constant memory some work reads, writes and updates: a bit for each.
#pragma once

#include <array>
#include <cstdint>
#include <map>

#include "kernels/screening/access_pattern.hpp"
#include "kernels/trace/host.hpp"

namespace warpwalk::screening {

MemoryUse use_at(const Site& access);

struct UsedBytes {
  static constexpr std::uint64_t line_size = 64;
  static constexpr std::uint64_t lines_per_page = 16;
  static constexpr std::uint64_t page_size = line_size * lines_per_page;
  using Page = std::array<std::uint64_t, lines_per_page>;

  std::map<std::pair<MemoryUse, Address>, Page> pages;  // By use, and by the page's first address.
  bool is_whole = false;                                // Of a launch: whether it has every block's.

  void add(MemoryUse use, Address first, std::uint64_t size);
  // A warp's access to one array. `first` is its first lane's address.
  void add(const Site& access, Address first, const AccessPattern& pattern);
  void add(const UsedBytes& other);
};

}  // namespace warpwalk::screening
