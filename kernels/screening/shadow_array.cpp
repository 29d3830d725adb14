#include "kernels/screening/shadow_array.hpp"

#include <utility>

namespace warpwalk::screening {

// Of the threads that the two stamps stand for, a pair that nothing orders.
Conflict ShadowArray::conflict_of(const Stamp& stamp, const Accessor& who, const Stamp& own) {
  const bool are_stores = stamp.touch == Touch::store && own.touch == Touch::store;
  Conflict conflict{stamp.lane, stamp.site, own.lane, are_stores && stamp.extra == own.extra};
  if (stamp.breadth != Breadth::thread &&
      (stamp.lane == own.lane || who.distance_to(stamp.lane) < stamp.breadth))
    conflict.earlier_lane = stamp.extra;
  if (conflict.earlier_lane == own.lane) conflict.later_lane = own.extra;
  return conflict;
}

std::uint32_t ShadowArray::writer_of(std::uint64_t offset) {
  for (std::size_t plane = 0;; ++plane) {
    const Stamp& stamp = at(plane, offset >> cell_bits_);
    if (stamp.touch > Touch::load) return stamp.lane;
    if (!stamp.has_next) return no_index;
  }
}

void ShadowArray::clear() {
  if (cell_bits_ != word_bits) *this = {};
  for (const std::unique_ptr<Page>& page : planes_[0]) {
    if (page) page->fill(Stamp{});
  }
}

ShadowArray::Page& ShadowArray::add_page(std::size_t plane, std::uint64_t number) {
  Plane& pages = planes_.at(plane);
  if (number >= pages.size()) pages.resize(number + 1);
  ++pages_;
  return *(pages[number] = std::make_unique<Page>());
}

void ShadowArray::halve_cells() {
  --cell_bits_;
  pages_ = 0;
  for (std::size_t plane = 0; plane < planes_.size(); ++plane) {
    std::uint64_t first = 0;
    for (const std::unique_ptr<Page>& page : std::exchange(planes_.at(plane), {})) {
      for (std::uint64_t k = 0; page && k < 2 * page_cells; ++k) {
        Stamp& half = at(plane, first + k) = (*page)[k / 2];
        const std::uint32_t size = 1U << cell_bits_;
        if (half.touch == Touch::store)
          half.extra = static_cast<std::uint32_t>(truncate(half.extra >> (8 * size * (k % 2)), size));
      }
      first += 2 * page_cells;
    }
  }
}

}  // namespace warpwalk::screening
