#include "kernels/devices/cpu/rows.hpp"

#include "kernels/base/vectorised.hpp"

namespace warpwalk::cpu {
namespace {

template <typename Word>
void gather_words(const Cells cells, Row& values) {
  if (cells.in_a_row) {
    std::array<Word, warp_size> words;
    std::memcpy(words.data(), bytes_at(cells.places[0]), sizeof words);
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): a signed load extends its sign.
    for (std::uint32_t lane = 0; lane < warp_size; ++lane) values[lane] = static_cast<Bits>(words[lane]);
  } else if (cells.lanes == all_lanes) {
#pragma GCC unroll 32
    for (std::uint32_t lane = 0; lane < warp_size; ++lane)
      values[lane] = read_at<Word>(cells.places[lane] + cells.shift);
  } else {
    for_each_lane(cells.lanes, [&](std::uint32_t lane) {
      values[lane] = read_at<Word>(cells.places[lane] + cells.shift);
    });
  }
}

template <typename Word>
void scatter_words(const Cells cells, const std::array<std::uint8_t, warp_size>& order, const Row& values) {
  if (cells.in_a_row) {
    std::array<Word, warp_size> words;
    for (std::uint32_t lane = 0; lane < warp_size; ++lane) words[lane] = static_cast<Word>(values[lane]);
    std::memcpy(bytes_at(cells.places[0]), words.data(), sizeof words);
    return;
  }
  for (const std::uint32_t lane : order) {
    if (has_lane(cells.lanes, lane)) write_at<Word>(cells.places[lane] + cells.shift, values[lane]);
  }
}

}  // namespace

WARPWALK_VECTORISED LaneMask lanes_where(const Row& predicate) {
  Bits lanes = 0;
#pragma GCC unroll 8
  for (Bits lane = 0; lane < warp_size; ++lane) lanes |= (predicate[lane] & 1) << lane;
  return static_cast<LaneMask>(lanes);
}

WARPWALK_VECTORISED void narrow(const Row& row, Bits kept, Bits flipped, LaneValues& __restrict values) {
#pragma GCC unroll 8
  for (Bits lane = 0; lane < warp_size; ++lane) values[lane] = (row[lane] & kept) ^ flipped;
}

WARPWALK_VECTORISED Spread survey(const Row& addresses, LaneMask lanes, const Window& window,
                                  Row& __restrict places) {
  const Window w = window;
  // The top bit shows a lane that is past either end, and the low bits one that is misaligned.
  Bits trouble = 0;
  Bits uneven = ~lanes;
  const auto visit = [&](Bits lane) {
    const Bits offset = addresses[lane] - w.lowest;
    trouble |= offset | (w.extent - offset);
    places[lane] = offset + w.home;
  };
  if (lanes == all_lanes) {
    Bits expected = addresses[0];
#pragma GCC unroll 8
    for (Bits lane = 0; lane < warp_size; ++lane, expected += w.size) {
      visit(lane);
      uneven |= addresses[lane] ^ expected;
    }
  } else {
    for_each_lane(lanes, visit);
  }
  if ((trouble & ((Bits{1} << 63) | (w.size - 1))) != 0) return Spread::outside;
  return uneven == 0 ? Spread::in_a_row : Spread::scattered;
}

WARPWALK_VECTORISED void gather(const Cells& cells, std::uint32_t size, bool is_signed, Row& values) {
  switch (size) {
    case 1:
      return is_signed ? gather_words<std::int8_t>(cells, values) : gather_words<std::uint8_t>(cells, values);
    case 2:
      return is_signed ? gather_words<std::int16_t>(cells, values)
                       : gather_words<std::uint16_t>(cells, values);
    case 4:
      return is_signed ? gather_words<std::int32_t>(cells, values)
                       : gather_words<std::uint32_t>(cells, values);
    default: return gather_words<Bits>(cells, values);
  }
}

WARPWALK_VECTORISED void scatter(const Cells& cells, std::uint32_t size,
                                 const std::array<std::uint8_t, warp_size>& order, const Row& values) {
  switch (size) {
    case 1: return scatter_words<std::uint8_t>(cells, order, values);
    case 2: return scatter_words<std::uint16_t>(cells, order, values);
    case 4: return scatter_words<std::uint32_t>(cells, order, values);
    default: return scatter_words<Bits>(cells, order, values);
  }
}

}  // namespace warpwalk::cpu
