// A register of a warp, and the sweeps over all its lanes that nearly every branch and access makes.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#include "kernels/trace/records.hpp"

namespace warpwalk::cpu {

constexpr LaneMask all_lanes = ~LaneMask{0};

struct alignas(64) Row : LaneValues {};

// Those whose lowest bit is set.
LaneMask lanes_where(const Row& predicate);

void narrow(const Row& row, Bits kept, Bits flipped, LaneValues& values);

// A place is where some bytes are in this process, as a number, so that a row can hold one for each lane.
inline Bits place_of(const std::uint8_t* bytes) { return std::bit_cast<std::uintptr_t>(bytes); }
inline std::uint8_t* bytes_at(Bits place) {
  return std::bit_cast<std::uint8_t*>(static_cast<std::uintptr_t>(place));
}

template <typename Word>
Bits read_at(Bits place) {
  Word word = 0;
  std::memcpy(&word, bytes_at(place), sizeof word);
  return static_cast<Bits>(word);
}

template <typename Word>
void write_at(Bits place, Bits value) {
  const auto word = static_cast<Word>(value);
  std::memcpy(bytes_at(place), &word, sizeof word);
}

// The part of an array where an access of `size` bytes may start, and what turns an address into a place
// there.
struct Window {
  Address lowest = 0;
  Bits extent = 0;  // From the lowest start to the highest.
  Bits size = 0;
  Bits home = 0;  // The place of the lowest.
};

enum class Spread : std::uint8_t {
  outside,  // Some lane is outside the window, or misaligned.
  scattered,
  in_a_row,  // All 32 lanes take neighbouring cells, in order.
};

// Gives each lane's place, if they are all in the window.
Spread survey(const Row& addresses, LaneMask lanes, const Window& window, Row& places);

// One word for each of some lanes, `shift` bytes past its place.
struct Cells {
  const Row& places;
  Bits shift = 0;
  LaneMask lanes = 0;
  bool in_a_row = false;
};

void gather(const Cells& cells, std::uint32_t size, bool is_signed, Row& values);

// Where lanes share a cell, the last in `order` wins.
void scatter(const Cells& cells, std::uint32_t size, const std::array<std::uint8_t, warp_size>& order,
             const Row& values);

}  // namespace warpwalk::cpu
