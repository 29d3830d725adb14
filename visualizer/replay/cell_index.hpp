// Every read and write of some named arrays in one launch, by cell and then by time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "visualizer/replay/execution_order.hpp"

namespace warpwalk::replay {

struct CellRead {
  Address cell = 0;
  std::uint32_t tick = 0;
  std::uint32_t lane = 0;  // warp * warp_size + lane.
};

struct CellWrite {
  Address cell = 0;
  std::uint32_t tick = 0;
  std::uint32_t lane = 0;
  Bits bits = 0;
  Bits mask = 0;  // The cell's bits that it gives; fewer than all if the access has another width.
};

// Names a field of an element. Each thread has its own cells of a local array.
Address cell_key(const Array& array, Address field, std::uint32_t thread);

// Calls visit(offset, field) for each field of `array` that overlaps `size` bytes at `offset`, inside it.
template <typename Visit>
void for_each_field(const Array& array, std::int64_t offset, std::uint32_t size, Visit visit) {
  const std::int64_t width = array.element.size;
  const std::vector<Field>& fields = array.element.fields;
  for (std::int64_t element = offset - (offset % width); element < offset + size; element += width) {
    const std::int64_t earliest = offset - element - static_cast<std::int64_t>(sizeof(Bits));
    auto field =
        std::ranges::partition_point(fields, [&](const Field& each) { return each.offset <= earliest; });
    for (; field != fields.end() && element + field->offset < offset + size; ++field) {
      if (element + field->offset + size_of(field->scalar) > offset) visit(element + field->offset, *field);
    }
  }
}

// Moves bits that lie at byte `from` to where they lie in a value that starts at byte `to`.
constexpr Bits realign(Bits bits, std::int64_t from, std::int64_t to) {
  return from >= to ? bits << (8 * (from - to)) : bits >> (8 * (to - from));
}

class CellIndex {
 public:
  // Of the global and constant arrays, as all blocks use them; or of one block's shared and local ones.
  enum class Arrays : std::uint8_t { device, block };
  CellIndex(const Replay& replay, std::uint32_t launch, Arrays arrays, WarpRange warps);

  // Those before `end_tick`.
  [[nodiscard]] std::span<const CellRead> reads(Address cell, std::uint32_t end_tick) const {
    return entries_before(reads_, cell, end_tick);
  }
  [[nodiscard]] std::span<const CellWrite> writes(Address cell, std::uint32_t end_tick) const {
    return entries_before(writes_, cell, end_tick);
  }

 private:
  template <typename Entry>
  static std::span<const Entry> entries_before(const std::vector<Entry>& entries, Address cell,
                                               std::uint32_t end_tick) {
    const auto first = std::ranges::lower_bound(entries, cell, {}, &Entry::cell);
    return {first, std::partition_point(first, entries.end(), [&](const Entry& entry) {
              return entry.cell == cell && entry.tick < end_tick;
            })};
  }

  std::vector<CellRead> reads_;
  std::vector<CellWrite> writes_;
};

}  // namespace warpwalk::replay
