// What both devices must decide alike. The GPU's probes are compiled from this file too, so it uses no
// library function.
#pragma once

#include "kernels/trace/address.hpp"

namespace warpwalk::lower {

// The values are those of Space.
enum class RegionSpace : unsigned char { global, constant, shared, local };

enum class AccessKind : unsigned char { load, store, atomic };

// The values of the faults are those of FaultKind.
enum class Verdict : unsigned char { out_of_bounds, misaligned, allowed };

struct Region {
  std::uint64_t size = 0;
  // Where its first byte is: an address on the device, or an offset in shared memory or the stack.
  std::uint64_t start = 0;
  std::uint64_t written = 0;  // The device address of its map of written bytes, or 0 if it needs none.
  RegionSpace space = RegionSpace::global;
};

// A launch's table of regions holds its own, then the device's. Past the table's end means no region.
constexpr unsigned region_slot(Address address, unsigned own_regions) {
  const unsigned region = region_of(address);
  if (region < first_launch_region) return region == 0 ? ~0U : own_regions + region - first_device_region;
  return region - first_launch_region < own_regions ? region - first_launch_region : ~0U;
}

// `size` is a power of two.
constexpr Verdict judge_access(const Region& region, std::int64_t offset, unsigned size, AccessKind kind) {
  if (offset < 0 || static_cast<std::uint64_t>(offset) + size > region.size) return Verdict::out_of_bounds;
  if (kind != AccessKind::load && region.space == RegionSpace::constant) return Verdict::out_of_bounds;
  if (kind == AccessKind::atomic && region.space == RegionSpace::local) return Verdict::out_of_bounds;
  const std::uint64_t place = region.start + static_cast<std::uint64_t>(offset);
  return (place & (size - 1)) == 0 ? Verdict::allowed : Verdict::misaligned;
}

enum class Arithmetic : unsigned char { add, subtract, multiply };

struct Overflow {
  bool happens = false;
  std::uint64_t detail = 0;  // As Fault has it.
};

// Of signed numbers of 4 or 8 bytes, in the low bytes of `a` and `b`.
constexpr Overflow judge_overflow(Arithmetic arithmetic, unsigned size, std::uint64_t a, std::uint64_t b) {
  const std::int64_t x = size == 4 ? static_cast<int>(a) : static_cast<std::int64_t>(a);
  const std::int64_t y = size == 4 ? static_cast<int>(b) : static_cast<std::int64_t>(b);
  const auto wide_x = static_cast<std::uint64_t>(x);
  const auto wide_y = static_cast<std::uint64_t>(y);
  std::uint64_t wrapped = wide_x * wide_y;
  if (arithmetic != Arithmetic::multiply)
    wrapped = arithmetic == Arithmetic::add ? wide_x + wide_y : wide_x - wide_y;
  const auto result = static_cast<std::int64_t>(wrapped);
  if (size == 4) return {result != static_cast<int>(result), (a << 32) | (b & 0xffffffff)};
  if (arithmetic == Arithmetic::add) return {((x ^ result) & (y ^ result)) < 0, wrapped};
  if (arithmetic == Arithmetic::subtract) return {((x ^ y) & (x ^ result)) < 0, wrapped};
  // The division is slow, and itself overflows for -1.
  if (x == static_cast<int>(x) && y == static_cast<int>(y)) return {false, wrapped};
  return {x == -1 ? wide_y == std::uint64_t{1} << 63 : x != 0 && result / x != y, wrapped};
}

constexpr unsigned max_step_limit = 1U << 31;  // So that a count of iterations never wraps.
constexpr unsigned max_bounds = 8;
// Fewer than lie between 0 and an unset int, whose bytes are 0xcd, even halved.
constexpr unsigned most_iterations_to_go = 3U << 27;
// A gap that grows from less than this is from a count or a bound that has wrapped around, as 0U - 1 does.
constexpr unsigned most_wrapped_gap = 1U << 24;

// For the values of FaultKind: a bad access, or an unset variable.
constexpr bool leaves_garbage(unsigned fault) { return fault <= 1 || fault == 7; }

// How far a loop is from one of its bounds. loop_bounds.hpp says more.
struct Gap {
  std::uint64_t bits;
  unsigned bound;  // From 1, in the order of the source.
  unsigned char size;
  bool is_floating;

  [[nodiscard]] constexpr std::uint64_t whole_distance() const {
    const unsigned spare = 64 - (8 * size);
    const std::int64_t value = static_cast<std::int64_t>(bits << spare) >> spare;
    return value < 0 ? 0 - static_cast<std::uint64_t>(value) : static_cast<std::uint64_t>(value);
  }

  [[nodiscard]] constexpr double distance() const {
    auto value = static_cast<double>(whole_distance());
    if (is_floating)
      value = size == 4 ? __builtin_bit_cast(float, static_cast<unsigned>(bits))
                        : __builtin_bit_cast(double, bits);
    return value < 0 ? -value : value;
  }

  // Two doubles would lose a small gain on a 64-bit bound.
  [[nodiscard]] constexpr double gain_since(const Gap& earlier) const {
    if (is_floating) return earlier.distance() - distance();
    return static_cast<double>(static_cast<std::int64_t>(earlier.whole_distance() - whole_distance()));
  }
};

// The values are those of LoopTrend.
enum class Trend : unsigned char { unknown, none, far, slow, near };

// One thread's loops, looked at twice within each step limit. It must stop if it is no nearer an end both
// times. Device code has no std::array. NOLINTBEGIN(modernize-avoid-c-arrays)
struct LoopWatch {
  Gap gaps[max_bounds];     // Now. The device fills these in.
  Gap nearest[max_bounds];  // When it last got nearer.
  unsigned nearest_count;
  unsigned nearest_iteration;
  unsigned misses;
  unsigned next_look;  // Once it has made more iterations than this.
  Trend trend;         // At the last look.

  constexpr void begin(unsigned step_limit, bool may_pass) {
    nearest_count = nearest_iteration = 0;
    misses = may_pass ? 0 : 1;
    next_look = may_pass ? step_limit - (step_limit / 2) : step_limit;
  }

  // False if the thread must stop. `count` is that of `gaps`, or 0 if its warp may be running on garbage.
  constexpr bool look(unsigned count, unsigned iterations, unsigned step_limit) {
    const bool is_first = nearest_iteration == 0;
    trend = is_first ? Trend::unknown : find_trend(count, iterations);
    const bool closes_in = trend == Trend::near;
    if (is_first || closes_in) {
      for (unsigned k = 0; k < count; ++k) nearest[k] = gaps[k];
      nearest_count = count;
      nearest_iteration = iterations;
    }
    misses = closes_in ? 0 : misses + 1;
    next_look = iterations - 1 + (step_limit / 2);
    return misses < 2 && iterations <= max_step_limit;
  }

  // As Fault has it, once look() has said to stop.
  [[nodiscard]] constexpr std::uint64_t stop_detail(unsigned iterations) const {
    return (static_cast<std::uint64_t>(trend) << 32) | (iterations > 1 ? iterations - 1 : 1);
  }

  // The best of any of its loops. It is near too if it has come to a later loop.
  [[nodiscard]] constexpr Trend find_trend(unsigned count, unsigned iterations) const {
    Trend best = Trend::none;
    for (unsigned k = 0; k < count; ++k) {
      if (k == nearest_count || gaps[k].bound > nearest[k].bound) return Trend::near;
      const double left = gaps[k].distance();
      const double gained = gaps[k].bound == nearest[k].bound ? gaps[k].gain_since(nearest[k]) : 0;
      const double pace = gained / (iterations - nearest_iteration);
      if (gained > 0 && left / pace <= most_iterations_to_go) return Trend::near;
      if (gained > 0) best = Trend::slow;
      if (gained < 0 && best == Trend::none && left + (pace * iterations) > most_wrapped_gap)
        best = Trend::far;
    }
    return best;
  }
};
// NOLINTEND(modernize-avoid-c-arrays)

enum class ShuffleMode : unsigned char { up, down, butterfly, index };

struct ShuffleSource {
  unsigned lane = 0;  // The reader's own where the one asked for is out of range.
  bool in_range = false;
};

// `wanted` and `control` are the instruction's operands b and c.
constexpr ShuffleSource shuffle_source(ShuffleMode mode, unsigned lane, unsigned wanted, unsigned control) {
  const unsigned segment = (control >> 8) & 31;
  const auto limit = static_cast<int>((lane & segment) | (control & 31 & ~segment));
  wanted &= 31;
  unsigned source = (lane & segment) | (wanted & ~segment);
  if (mode == ShuffleMode::up) source = lane - wanted;
  if (mode == ShuffleMode::down) source = lane + wanted;
  if (mode == ShuffleMode::butterfly) source = lane ^ wanted;
  const bool in_range =
      mode == ShuffleMode::up ? static_cast<int>(source) >= limit : static_cast<int>(source) <= limit;
  return {in_range ? source : lane, in_range};
}

constexpr unsigned max_printed_string = 4096;

constexpr bool is_one_of(char c, const char* set) {
  for (; *set != '\0'; ++set) {
    if (*set == c) return true;
  }
  return false;
}

// Copies what a printf needs out of the kernel's memory, for the host to format: the format's text, with each
// argument inserted after the character that takes it. A number is 8 bytes; a string ends with a 0.
// `read` gives the byte at an address, or 0 outside every array. Returns the number of arguments.
template <typename Read, typename Write>
constexpr int capture_print(Address format, Address arguments, Read read, Write write) {
  int count = 0;
  const auto take = [&](unsigned size) {
    arguments = (arguments + size - 1) / size * size;
    std::uint64_t value = 0;
    for (unsigned k = 0; k < size; ++k) value |= static_cast<std::uint64_t>(read(arguments++)) << (8 * k);
    ++count;
    return value;
  };
  const auto copy_number = [&](unsigned size) {
    const std::uint64_t value = take(size);
    for (unsigned k = 0; k < 8; ++k) write(static_cast<unsigned char>(value >> (8 * k)));
  };
  bool in_conversion = false;
  bool is_long = false;
  for (unsigned at = 0; at < max_printed_string && read(format + at) != 0; ++at) {
    const auto c = static_cast<char>(read(format + at));
    write(static_cast<unsigned char>(c));
    if (!in_conversion) {
      in_conversion = c == '%';
      is_long = false;
      continue;
    }
    is_long = is_long || is_one_of(c, "lzjt");
    in_conversion = is_one_of(c, "0123456789+-# .*hlzjtL");
    if (is_one_of(c, "*c")) copy_number(4);
    if (is_one_of(c, "diouxX")) copy_number(is_long ? 8 : 4);
    if (is_one_of(c, "aAeEfFgGp")) copy_number(8);
    if (c != 's') continue;
    const Address text = take(8);
    for (unsigned k = 0; k < max_printed_string && read(text + k) != 0; ++k) write(read(text + k));
    write(0);
  }
  return count;
}

}  // namespace warpwalk::lower
