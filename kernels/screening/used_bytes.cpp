#include "kernels/screening/used_bytes.hpp"

#include <algorithm>
#include <bit>
#include <functional>

#include "kernels/screening/happens_before.hpp"

namespace warpwalk::screening {

MemoryUse use_at(const Site& access) {
  if (is_atomic(access)) return MemoryUse::atomic;
  return access.kind == SiteKind::load ? MemoryUse::read : MemoryUse::write;
}

void UsedBytes::add(MemoryUse use, Address first, std::uint64_t size) {
  const Address end = first + size;
  Page* page = nullptr;
  for (Address at = first; at < end;) {
    if (page == nullptr || at % page_size == 0) page = &pages[{use, at - (at % page_size)}];
    const std::uint64_t count = std::min(end - at, line_size - (at % line_size));
    (*page)[at % page_size / line_size] |= ~std::uint64_t{0} >> (line_size - count) << (at % line_size);
    at += count;
  }
}

void UsedBytes::add(const Site& access, Address first, const AccessPattern& pattern) {
  const MemoryUse use = use_at(access);
  const std::uint64_t size =
      std::uint64_t{size_of(access.scalar)} * (access.kind == SiteKind::atomic ? 1U : access.parts);
  // Accesses are aligned, so those at different addresses lie apart.
  const std::uint64_t span = static_cast<std::uint64_t>(pattern.highest - pattern.lowest) + size;
  if (span == size * static_cast<std::uint64_t>(std::popcount(pattern.distinct)))
    return add(use, first + static_cast<Address>(pattern.lowest), span);
  for_each_lane(pattern.distinct, [&](std::uint32_t lane) { add(use, first + pattern.steps[lane], size); });
}

void UsedBytes::add(const UsedBytes& other) {
  for (const auto& [key, more] : other.pages) {
    Page& page = pages[key];
    std::ranges::transform(page, more, page.begin(), std::bit_or<>{});
  }
}

}  // namespace warpwalk::screening
