// A card as the estimate knows it: a file in assets/cards. docs/cards.md describes each field.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/base/files.hpp"
#include "kernels/run/occupancy.hpp"
#include "kernels/timing/results/estimate.hpp"

namespace warpwalk::estimate {

constexpr std::string_view default_card = "h100";
constexpr std::uint32_t schedulers_per_sm = 4;

// Instructions that a card takes the same time for.
enum class Group : std::uint8_t {
  logic,
  multiply,
  fp32,
  fp64,
  special,
  fp32_divide,
  fp32_root,
  fp64_divide,
  fp64_root,
  integer_divide,
  shuffle,
  barrier,
  branch,
  shared_load,
};

constexpr auto group_names = std::to_array<std::string_view>(
    {"logic", "multiply", "fp32", "fp64", "special", "fp32_divide", "fp32_root", "fp64_divide", "fp64_root",
     "integer_divide", "shuffle", "barrier", "branch", "shared_load"});

// In cycles.
struct GroupTime {
  double latency = 0;
  double interval = 0;  // Between two on one scheduler, while all schedulers make them.
};

struct Card {
  std::string name;  // Its file's stem.
  std::string title;
  std::string device;  // As the driver names it.
  bool calibrated = false;
  double median_error = 0;
  std::uint32_t sms = 0;
  run::SmLimits sm;
  std::string origin;  // Of its figures.
  std::array<GroupTime, group_names.size()> groups;

  double clock_mhz = 0;
  double l1_bytes = 0;  // With shared memory.
  double l2_bytes = 0;
  double l2_kept_bytes = 0;  // Of what all SMs read: a large card keeps a copy in each half of its L2.
  double l1_cycles = 0;      // Latencies.
  double l2_cycles = 0;
  double memory_cycles = 0;
  double l1_line_cycles = 0;    // For each line of a scattered access.
  double sm_read_gb_per_s = 0;  // Between L2 and one SM.
  double sm_write_gb_per_s = 0;
  double l2_read_gb_per_s = 0;
  double l2_write_gb_per_s = 0;
  double l2_reads_per_ns = 0;  // Of scattered words.
  double l2_writes_per_ns = 0;
  double read_gb_per_s = 0;  // Of device memory.
  double copy_gb_per_s = 0;
  double scattered_reads_per_ns = 0;
  double scattered_writes_per_ns = 0;
  double dirty_bytes = 0;      // What a cold cache has to write back while it is filled.
  double float_atomic_ns = 0;  // On one address.
  double int_atomic_ns = 0;
  double atomics_per_ns = 0;        // Scattered.
  double shared_atomic_cycles = 0;  // For each lane on one word.
  double shared_swap_cycles = 0;    // The same for floats, which loop on a compare-and-swap.
  double shared_swap_latency = 0;   // Of one time round that loop.
  double launch_us = 0;
  double next_launch_us = 0;    // Straight after another.
  double block_ns = 0;          // Between two blocks' starts, on the whole card.
  double block_gap_cycles = 0;  // From a block's end to the start of the next in its place.

  [[nodiscard]] const GroupTime& operator[](Group group) const {
    return groups.at(static_cast<std::size_t>(group));
  }
  [[nodiscard]] double cycles_per_ns() const { return clock_mhz / 1000; }
};

// `name` is that of a shipped card, in any case, or the path of a card's file. Throws InputError.
Card load_card(const std::string& name, const Files& files);

// By name.
std::vector<Card> shipped_cards(const Files& files);

// What load_card() reads.
std::string card_file(const Card& card);

results::CardSummary summary_of(const Card& card);

}  // namespace warpwalk::estimate
