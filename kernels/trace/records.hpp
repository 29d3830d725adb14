// A record is one site executed by some lanes of one warp. A warp's records are packed in a byte stream.
// Only each lane's own sequence means anything: which lanes share a record depends on the device.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "kernels/trace/kernel.hpp"
#include "kernels/trace/value.hpp"

namespace warpwalk::inline trace {

constexpr std::uint32_t warp_size = 32;
using LaneMask = std::uint32_t;
using LaneValues = std::array<Bits, warp_size>;

template <typename Visit>
void for_each_lane(LaneMask lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<std::uint32_t>(std::countr_zero(lanes)));
}

// 0 if there is none.
constexpr std::uint32_t first_lane(LaneMask lanes) {
  return static_cast<std::uint32_t>(std::countr_zero(lanes)) % warp_size;
}

constexpr bool has_lane(LaneMask lanes, std::uint32_t lane) { return ((lanes >> lane) & 1) != 0; }

// Which of a record's columns holds what, by the kind of its site. Fences and prints have none.
namespace column {
// set: the value. branch: 1 where taken. barrier, if it counts: the lane's vote.
constexpr std::size_t value = 0;

// load, store: `address`, then one column for each part, then `order_column` if it has an order.
constexpr std::size_t address = 0;
constexpr std::size_t first_part = 1;

// atomic: `address`, these, then `order_column`.
constexpr std::size_t old_value = 1;
constexpr std::size_t operand = 2;  // For a compare-exchange, the value offered.
constexpr std::size_t new_value = 3;

// warp_barrier: `mask`. vote: the first three. shuffle: all four.
constexpr std::size_t mask = 0;  // As the source gave it.
constexpr std::size_t given = 1;
constexpr std::size_t received = 2;
constexpr std::size_t source_lane = 3;
}  // namespace column

constexpr std::size_t max_columns = 6;

// Without the order that a plain access may have.
std::size_t column_count(const Site& site);

constexpr bool is_access(SiteKind kind) {
  return kind == SiteKind::load || kind == SiteKind::store || kind == SiteKind::atomic;
}

// Whether the site is an access that always carries its order: a number that rises over the accesses to one
// aligned 16 bytes in one launch (for shared memory, in one block). Gaps between the numbers mean nothing.
// Plain accesses carry it too in a launch where they conflict: see conflicts.hpp.
bool is_ordered(const Site& site);
inline std::size_t order_column(const Site& site) { return column_count(site) - (is_ordered(site) ? 1 : 0); }

struct Record {
  std::uint32_t site = 0;
  LaneMask lanes = 0;
  // Lanes that a guard kept from doing it: a bad address, or a warp mask that leaves out the lane itself.
  // A skipped load gives 0.
  LaneMask skipped = 0;
  std::size_t column_count = 0;
  std::array<LaneValues, max_columns> columns{};  // Meaningful for `lanes` alone.
};

inline bool has_order(const Site& site, const Record& record) {
  return is_access(site.kind) && record.column_count == order_column(site) + 1;
}

inline bool has_right_columns(const Site& site, const Record& record) {
  return record.column_count == column_count(site) || has_order(site, record);
}

// Each column points to `warp_size` values.
void append_record(Bytes& stream, std::uint32_t site, LaneMask lanes, LaneMask skipped,
                   std::span<const Bits* const> columns);
void append_record(Bytes& stream, const Record& record);

class RecordReader {
 public:
  // `position` is 0, or what position() gave for the same stream.
  explicit RecordReader(std::span<const std::uint8_t> stream, std::size_t position = 0)
      : stream_(stream), position_(position) {}

  // False at the end. Throws InputError if the stream is damaged.
  bool next(Record& record);
  // Faster: fills only the first `columns[site]` columns.
  bool next(Record& record, std::span<const std::uint8_t> columns);

  [[nodiscard]] std::size_t position() const { return position_; }

 private:
  std::span<const std::uint8_t> stream_;
  std::size_t position_;
};

}  // namespace warpwalk::inline trace
