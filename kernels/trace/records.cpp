#include "kernels/trace/records.hpp"

#include <cstring>
#include <utility>

#include "kernels/base/error.hpp"
#include "kernels/base/varint.hpp"
#include "kernels/base/vectorised.hpp"
#include "messages/files.hpp"

// A record is its site as a varint, a byte of flags and column count, the masks that the flags announce, and
// its columns. A column is a Form byte and that form's data.
namespace warpwalk::inline trace {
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

// A whole warp takes a plain loop, which the compiler turns into vector instructions.
template <typename Visit>
void for_lanes(LaneMask lanes, Visit visit) {
  if (lanes != all_lanes) return for_each_lane(lanes, visit);
  for (Bits lane = 0; lane < warp_size; ++lane) visit(lane);
}

// Calls `use` with a value of the type that has 2^`size_log` bytes.
template <typename Use>
void by_size(int size_log, Use use) {
  switch (size_log) {
    case 0: return use(std::uint8_t{});
    case 1: return use(std::uint16_t{});
    case 2: return use(std::uint32_t{});
    default: return use(Bits{});
  }
}

class Packer {
 public:
  // `fixed` writes a whole word past what it keeps.
  using Buffer = std::array<std::uint8_t, max_record_bytes + sizeof(Bits)>;

  explicit Packer(Buffer& buffer) : end_(buffer.data()) {}

  [[nodiscard]] std::uint8_t* end() const { return end_; }

  void fixed(Bits value, std::size_t size) {
    std::memcpy(end_, &value, sizeof value);
    end_ += size;
  }

  void varint(Bits value) {
    put_varint(value, [this](std::uint8_t byte) { *end_++ = byte; });
  }

  void form(Form value) { fixed(static_cast<Bits>(value), 1); }

  void column(const Bits* values, LaneMask lanes) {
    const auto first = static_cast<std::uint32_t>(std::countr_zero(lanes));
    const LaneMask rest = lanes & (lanes - 1);
    const auto second = static_cast<std::uint32_t>(rest == 0 ? first : std::countr_zero(rest));
    auto step = static_cast<std::int64_t>(values[second] - values[first]);
    if (second > first + 1) step /= second - first;

    const Bits at_zero = values[first] - (static_cast<Bits>(step) * first);
    Bits uneven = 0;
    for_lanes(lanes,
              [&](Bits lane) { uneven |= values[lane] ^ (at_zero + (static_cast<Bits>(step) * lane)); });
    if (uneven != 0) {
      listed(values, lanes);
      return;
    }
    form(step == 0 ? Form::uniform : Form::spaced);
    varint(values[first]);
    if (step != 0) varint((static_cast<Bits>(step) << 1) ^ static_cast<Bits>(step >> 63));
  }

 private:
  void listed(const Bits* values, LaneMask lanes) {
    Bits low = ~Bits{0};
    Bits high = 0;
    for_lanes(lanes, [&](Bits lane) {
      low = std::min(low, values[lane]);
      high = std::max(high, values[lane]);
    });
    if (high == 1) {
      Bits ones = 0;
      for_lanes(lanes, [&](Bits lane) { ones |= values[lane] << lane; });
      form(Form::flags);
      fixed(ones, sizeof(LaneMask));
      return;
    }
    const int size_log =
        std::countr_zero(std::bit_ceil((static_cast<std::size_t>(std::bit_width(high - low)) + 7) / 8));
    form(static_cast<Form>(static_cast<int>(Form::listed1) + size_log));
    varint(low);
    by_size(size_log, [&]<typename Word>(Word) {
      std::array<Word, warp_size> distances;
      std::size_t count = 0;
      for_lanes(lanes, [&](Bits lane) { distances[count++] = static_cast<Word>(values[lane] - low); });
      // The buffer has room for a whole warp's.
      std::memcpy(end_, distances.data(), sizeof distances);
      end_ += count * sizeof(Word);
    });
  }

  std::uint8_t* end_;
};

class Unpacker {
 public:
  Unpacker(std::span<const std::uint8_t> stream, std::size_t position)
      : stream_(stream), position_(position) {}

  [[noreturn]] static void damaged() { throw InputError(msg::records_damaged()); }

  [[nodiscard]] std::size_t position() const { return position_; }

  const std::uint8_t* take(std::size_t size) {
    if (stream_.size() - position_ < size) damaged();
    return stream_.data() + std::exchange(position_, position_ + size);
  }

  Bits fixed(std::size_t size) {
    Bits value = 0;
    std::memcpy(&value, take(size), size);
    return value;
  }

  Bits varint() {
    if (const auto value = take_varint([this] { return fixed(1); })) return *value;
    damaged();
  }

  void column(LaneValues& values, LaneMask lanes) {
    const Bits code = fixed(1);
    if (code > static_cast<Bits>(Form::listed8)) damaged();
    const auto form = static_cast<Form>(code);
    if (form == Form::flags) {
      const Bits ones = fixed(sizeof(LaneMask));
      for (Bits lane = 0; lane < warp_size; ++lane) values[lane] = (ones >> lane) & 1;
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
      by_size(static_cast<int>(code) - static_cast<int>(Form::listed1), [&]<typename Word>(Word) {
        std::array<Word, warp_size> distances;
        const std::size_t size = static_cast<std::size_t>(std::popcount(lanes)) * sizeof(Word);
        lanes == all_lanes ? std::memcpy(distances.data(), take(size), sizeof distances)
                           : std::memcpy(distances.data(), take(size), size);
        std::size_t count = 0;
        for_lanes(lanes, [&](Bits lane) { values[lane] = base + distances[count++]; });
      });
    }
  }

  void skip_column(LaneMask lanes) {
    const auto form = static_cast<Form>(fixed(1));
    if (form > Form::listed8) damaged();
    form == Form::flags ? fixed(sizeof(LaneMask)) : varint();
    if (form == Form::spaced) varint();
    if (form < Form::listed1) return;
    take(static_cast<std::size_t>(std::popcount(lanes))
         << (static_cast<int>(form) - static_cast<int>(Form::listed1)));
  }

 private:
  std::span<const std::uint8_t> stream_;
  std::size_t position_;
};

// Returns the record's end.
WARPWALK_VECTORISED std::uint8_t* pack(Packer::Buffer& buffer, std::uint32_t site, LaneMask lanes,
                                       LaneMask skipped, std::span<const Bits* const> columns) {
  Packer packer(buffer);
  packer.varint(site);
  packer.fixed(columns.size() | (lanes != all_lanes ? has_mask : 0) | (skipped != 0 ? has_skipped : 0), 1);
  if (lanes != all_lanes) packer.fixed(lanes, sizeof lanes);
  if (skipped != 0) packer.fixed(skipped, sizeof skipped);
  for (const Bits* values : columns) packer.column(values, lanes);
  return packer.end();
}

// Returns the next record's position.
WARPWALK_VECTORISED std::size_t unpack(std::span<const std::uint8_t> stream, std::size_t position,
                                       Record& record, std::span<const std::uint8_t> columns) {
  Unpacker unpacker(stream, position);
  record.site = static_cast<std::uint32_t>(unpacker.varint());
  const Bits flags = unpacker.fixed(1);
  record.lanes =
      (flags & has_mask) != 0 ? static_cast<LaneMask>(unpacker.fixed(sizeof(LaneMask))) : all_lanes;
  record.skipped = (flags & has_skipped) != 0 ? static_cast<LaneMask>(unpacker.fixed(sizeof(LaneMask))) : 0;
  record.column_count = flags & column_count_bits;
  if (record.lanes == 0 || record.column_count > max_columns) Unpacker::damaged();
  const std::size_t wanted = record.site < columns.size() ? columns[record.site] : max_columns;
  for (std::size_t k = 0; k < record.column_count; ++k)
    k < wanted ? unpacker.column(record.columns.at(k), record.lanes) : unpacker.skip_column(record.lanes);
  return unpacker.position();
}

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
  Packer::Buffer buffer;
  stream.insert(stream.end(), buffer.data(), pack(buffer, site, lanes, skipped, columns));
}

void append_record(Bytes& stream, const Record& record) {
  std::array<const Bits*, max_columns> columns{};
  for (std::size_t k = 0; k < record.column_count; ++k) columns.at(k) = record.columns.at(k).data();
  append_record(stream, record.site, record.lanes, record.skipped, {columns.data(), record.column_count});
}

bool RecordReader::next(Record& record) { return next(record, {}); }

bool RecordReader::next(Record& record, std::span<const std::uint8_t> columns) {
  if (position_ >= stream_.size()) return false;
  position_ = unpack(stream_, position_, record, columns);
  return true;
}

}  // namespace warpwalk::inline trace
