#include "kernels/trace/records.hpp"

#include <cstring>

#include "kernels/base/error.hpp"

// A record is its site as a varint, a byte of flags and column count, the masks that the flags announce, and
// its columns. A column is a Form byte and that form's data.
namespace warpwalk {
namespace {

constexpr LaneMask all_lanes = 0xffffffff;
constexpr unsigned column_count_bits = 7;
constexpr unsigned has_mask = 8;
constexpr unsigned has_skipped = 16;

enum class Form : std::uint8_t {
  uniform,  // The value, as a varint.
  spaced,   // The first lane's value and the zigzag step from lane to lane, as varints.
  flags,    // A mask of the lanes that hold 1; the others hold 0.
  // The lowest value as a varint, then each lane's distance from it, in 1, 2, 4 or 8 bytes.
  listed1,
  listed2,
  listed4,
  listed8,
};

constexpr std::size_t max_record_bytes = 16 + (max_columns * (11 + (warp_size * sizeof(Bits))));

class Packer {
 public:
  void fixed(Bits value, std::size_t size) {
    std::memcpy(bytes_.data() + used_, &value, sizeof value);
    used_ += size;
  }

  void varint(Bits value) {
    for (; value >= 0x80; value >>= 7) bytes_[used_++] = static_cast<std::uint8_t>(value | 0x80);
    bytes_[used_++] = static_cast<std::uint8_t>(value);
  }

  void form(Form value) { fixed(static_cast<Bits>(value), 1); }

  void column(const Bits* values, LaneMask lanes) {
    const auto first = static_cast<std::uint32_t>(std::countr_zero(lanes));
    const LaneMask rest = lanes & (lanes - 1);
    const auto second = static_cast<std::uint32_t>(rest == 0 ? first : std::countr_zero(rest));
    auto step = static_cast<std::int64_t>(values[second] - values[first]);
    if (second > first + 1) step /= second - first;

    Bits uneven = 0;
    for_each_lane(rest, [&](std::uint32_t lane) {
      uneven |= values[lane] ^ (values[first] + (static_cast<Bits>(step) * (lane - first)));
    });
    if (uneven != 0) {
      listed(values, lanes);
      return;
    }
    form(step == 0 ? Form::uniform : Form::spaced);
    varint(values[first]);
    if (step != 0) varint((static_cast<Bits>(step) << 1) ^ static_cast<Bits>(step >> 63));
  }

  void append_to(Bytes& stream) const { stream.insert(stream.end(), bytes_.data(), bytes_.data() + used_); }

 private:
  void listed(const Bits* values, LaneMask lanes) {
    Bits low = ~Bits{0};
    Bits high = 0;
    for_each_lane(lanes, [&](std::uint32_t lane) {
      low = std::min(low, values[lane]);
      high = std::max(high, values[lane]);
    });
    if (high == 1) {
      Bits ones = 0;
      for_each_lane(lanes, [&](std::uint32_t lane) { ones |= values[lane] << lane; });
      form(Form::flags);
      fixed(ones, sizeof(LaneMask));
      return;
    }
    const auto size = std::bit_ceil((static_cast<std::size_t>(std::bit_width(high - low)) + 7) / 8);
    form(static_cast<Form>(static_cast<int>(Form::listed1) + std::countr_zero(size)));
    varint(low);
    for_each_lane(lanes, [&](std::uint32_t lane) { fixed(values[lane] - low, size); });
  }

  // Left uninitialised, since one is made for every record. `fixed` writes a whole word past what it keeps.
  std::array<std::uint8_t, max_record_bytes + sizeof(Bits)> bytes_;
  std::size_t used_ = 0;
};

class Unpacker {
 public:
  Unpacker(std::span<const std::uint8_t> stream, std::size_t& position)
      : stream_(stream), position_(position) {}

  [[noreturn]] static void damaged() { throw InputError("the trace's records are damaged; record it again"); }

  Bits fixed(std::size_t size) {
    if (stream_.size() - position_ < size) damaged();
    Bits value = 0;
    std::memcpy(&value, stream_.data() + position_, size);
    position_ += size;
    return value;
  }

  Bits varint() {
    Bits value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const Bits byte = fixed(1);
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
    damaged();
  }

  void column(LaneValues& values, LaneMask lanes) {
    const Bits code = fixed(1);
    if (code > static_cast<Bits>(Form::listed8)) damaged();
    const auto form = static_cast<Form>(code);
    if (form == Form::flags) {
      const Bits ones = fixed(sizeof(LaneMask));
      for (std::uint32_t lane = 0; lane < warp_size; ++lane) values[lane] = (ones >> lane) & 1;
      return;
    }
    const Bits base = varint();
    if (form == Form::uniform) {
      values.fill(base);
    } else if (form == Form::spaced) {
      const Bits zigzag = varint();
      const Bits step = (zigzag >> 1) ^ (0 - (zigzag & 1));
      const auto first = static_cast<Bits>(std::countr_zero(lanes));
      for (Bits lane = 0; lane < warp_size; ++lane) values[lane] = base + (step * (lane - first));
    } else {
      const std::size_t size = std::size_t{1} << (code - static_cast<Bits>(Form::listed1));
      for_each_lane(lanes, [&](std::uint32_t lane) { values[lane] = base + fixed(size); });
    }
  }

 private:
  std::span<const std::uint8_t> stream_;
  std::size_t& position_;
};

}  // namespace

bool is_ordered(const Site& site) {
  const bool moves = site.kind == SiteKind::load || site.kind == SiteKind::store;
  return site.kind == SiteKind::atomic || (moves && site.ordering != Ordering::plain);
}

std::size_t column_count(const Site& site) {
  switch (site.kind) {
    case SiteKind::set:
    case SiteKind::branch:
    case SiteKind::warp_barrier: return 1;
    case SiteKind::barrier: return site.results.empty() ? 0 : 1;
    case SiteKind::load:
    case SiteKind::store: return column::first_part + site.parts + (is_ordered(site) ? 1 : 0);
    case SiteKind::atomic: return column::new_value + 2;
    case SiteKind::vote: return column::received + 1;
    case SiteKind::shuffle: return column::source_lane + 1;
    default: return 0;
  }
}

void append_record(Bytes& stream, std::uint32_t site, LaneMask lanes, LaneMask skipped,
                   std::span<const Bits* const> columns) {
  require(lanes != 0 && columns.size() <= max_columns, "a record needs lanes and few columns");
  Packer packer;
  packer.varint(site);
  packer.fixed(columns.size() | (lanes != all_lanes ? has_mask : 0) | (skipped != 0 ? has_skipped : 0), 1);
  if (lanes != all_lanes) packer.fixed(lanes, sizeof lanes);
  if (skipped != 0) packer.fixed(skipped, sizeof skipped);
  for (const Bits* values : columns) packer.column(values, lanes);
  packer.append_to(stream);
}

void append_record(Bytes& stream, const Record& record) {
  std::array<const Bits*, max_columns> columns{};
  for (std::size_t k = 0; k < record.column_count; ++k) columns.at(k) = record.columns.at(k).data();
  append_record(stream, record.site, record.lanes, record.skipped, {columns.data(), record.column_count});
}

bool RecordReader::next(Record& record) {
  if (position_ >= stream_.size()) return false;
  Unpacker unpacker(stream_, position_);
  record.site = static_cast<std::uint32_t>(unpacker.varint());
  const Bits flags = unpacker.fixed(1);
  record.lanes =
      (flags & has_mask) != 0 ? static_cast<LaneMask>(unpacker.fixed(sizeof(LaneMask))) : all_lanes;
  record.skipped = (flags & has_skipped) != 0 ? static_cast<LaneMask>(unpacker.fixed(sizeof(LaneMask))) : 0;
  record.column_count = flags & column_count_bits;
  if (record.lanes == 0 || record.column_count > max_columns) Unpacker::damaged();
  for (std::size_t k = 0; k < record.column_count; ++k) unpacker.column(record.columns.at(k), record.lanes);
  return true;
}

}  // namespace warpwalk
