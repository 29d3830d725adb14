// How long launches would take on a card, and why. No figure in it was measured: whatever shows one says so.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/base/message.hpp"
#include "kernels/compiler/kernel_code.hpp"
#include "kernels/run/occupancy.hpp"
#include "kernels/trace/trace.hpp"

namespace warpwalk::results {

// What a time can be limited by. Those up to `block_launch` are units, which are busy for a share of it.
enum class Limit : std::uint8_t {
  device_memory,
  l2,
  l1,  // Global and local accesses, on their way through an SM's cache.
  shared_memory,
  issue,
  fp64,
  special_functions,
  atomics,
  block_launch,
  memory_latency,       // Too few accesses are in flight.
  instruction_latency,  // Too few independent instructions are ready.
  barriers,
  small_grid,  // Most SMs have no block.
  launch,      // The kernel is shorter than starting it.
};

constexpr auto limit_names = std::to_array<std::string_view>(
    {"device-memory", "l2", "l1", "shared-memory", "issue", "fp64", "special-functions", "atomics",
     "block-launch", "memory-latency", "instruction-latency", "barriers", "small-grid", "launch"});
constexpr std::size_t unit_count = static_cast<std::size_t>(Limit::block_launch) + 1;

inline std::string_view to_string(Limit limit) { return limit_names.at(static_cast<std::size_t>(limit)); }

enum class InstructionKind : std::uint8_t {
  integer,
  fp32,  // Halves too.
  fp64,
  special,  // Divisions, roots, exponentials and conversions.
  global,   // Loads and stores; local and constant ones too.
  shared,
  atomic,
  warp,  // Shuffles and votes.
  barrier,
  branch,
};

constexpr auto instruction_kind_names = std::to_array<std::string_view>(
    {"integer", "fp32", "fp64", "special", "global", "shared", "atomic", "warp", "barrier", "branch"});

// Of the whole grid. They are scaled up from the sample, so they need not be whole.
struct Counts {
  std::array<double, instruction_kind_names.size()> instructions{};  // Each counts once for a warp.
  double flops = 0;                                                  // A multiply-add is two, for each lane.
  double fp64_flops = 0;                                             // Of those.
  double sectors = 0;
  double ideal_sectors = 0;
  double passes = 0;  // Through shared memory's banks.
  double ideal_passes = 0;
  double l1_bytes = 0;  // Asked of each level.
  double l2_bytes = 0;
  double device_bytes = 0;

  bool operator==(const Counts&) const = default;
};

struct LineEstimate {
  Place place;  // Into RunEstimate::files.
  Counts counts;
  double time_share = 0;  // Of the cycles that warps spend issuing or waiting. All lines add up to 1.

  bool operator==(const LineEstimate&) const = default;
};

enum class WarpState : std::uint8_t {
  issues,
  waits_for_memory,  // Global, local or constant.
  waits_for_shared,  // Shuffles too.
  waits_for_result,  // Of arithmetic, or of a branch.
  waits_at_barrier,
  waits_for_turn,  // It is ready, but the scheduler or the unit is busy.
};

constexpr auto warp_state_names =
    std::to_array<std::string_view>({"issues", "memory", "shared", "result", "barrier", "turn"});

struct WarpSpan {
  std::uint32_t warp = 0;   // Of the scheduler's.
  std::uint32_t start = 0;  // In cycles.
  std::uint32_t end = 0;
  WarpState state = WarpState::issues;
  Place place;  // Of the first instruction issued, or of the one that is waited for.

  bool operator==(const WarpSpan&) const = default;
};

// A typical stretch of the simulation, for one of an SM's four schedulers.
struct SchedulerTimeline {
  std::uint32_t warps = 0;
  std::uint32_t cycles = 0;
  double issue_share = 0;       // Of all cycles, not only these: those in which some warp issues.
  std::vector<WarpSpan> spans;  // By warp, then start. A gap means that the warp's slot is empty.

  bool operator==(const SchedulerTimeline&) const = default;
};

struct LaunchEstimate {
  std::string kernel;
  std::uint32_t code = 0;  // Into RunEstimate::kernels.
  Dim3 grid;
  Dim3 block;
  std::uint32_t shared_bytes = 0;  // Dynamic.
  std::uint64_t repeats = 1;       // In a whole program: the launches that this one stands for.

  double estimate_us = 0;  // Of this launch alone, with a cold cache.
  double overhead_us = 0;  // The part that an empty kernel takes too.
  Limit limit = Limit::launch;
  Message why;                            // One sentence on that limit.
  std::vector<Message> caveats;           // Sentences on what the sample could not show.
  std::array<double, unit_count> busy{};  // By Limit: shares of the time, on the SMs that have blocks.
  std::array<double, warp_state_names.size()> warp_time{};  // By WarpState. They add up to 1.

  std::uint32_t registers = 0;  // A thread's. A guess if the code is not `assembled`.
  run::Occupancy occupancy;
  std::uint32_t resident_blocks = 0;  // On the fullest SM. Fewer than fit, if the grid is small.
  std::uint32_t busy_sms = 0;
  double waves = 0;
  std::uint64_t sampled_blocks = 0;

  Counts total;
  std::vector<LineEstimate> lines;  // By place.
  // With 1, 2, 4, 8 and 16 warps as far as the launch has them, and with those that it has, which is last.
  std::vector<SchedulerTimeline> timelines;

  bool operator==(const LaunchEstimate&) const = default;
};

// All the launches of one input, at one set of parameter values.
struct RunEstimate {
  std::string label;  // These two as in TimedRun, so that a measured time can stand beside it.
  std::string size;
  double estimate_us = 0;  // Of all its launches in a row, which is less than their sum.
  std::vector<SourceFile> files;
  std::vector<compiler::KernelCode> kernels;
  std::vector<LaunchEstimate> launches;

  bool operator==(const RunEstimate&) const = default;
};

// What is shown of the card.
struct CardSummary {
  std::string name;   // "h100".
  std::string title;  // "H100".
  bool calibrated = false;
  double median_error = 0;  // As a share, on kernels that it was not tuned with. 0 if it is not known.
  std::uint32_t sms = 0;
  double fp32_gflops = 0;  // The roofs.
  double fp64_gflops = 0;
  double memory_gb_per_s = 0;

  bool operator==(const CardSummary&) const = default;
};

struct Estimate {
  CardSummary card;
  std::vector<RunEstimate> runs;  // One for each shape that would be timed.

  bool operator==(const Estimate&) const = default;
};

}  // namespace warpwalk::results
