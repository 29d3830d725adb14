// A run seen from the host: the calls that it took, and where a GPU placed each launch's blocks.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "kernels/trace/trace.hpp"
#include "visualizer/diagrams/host_rows.hpp"

namespace warpwalk::diagrams {

enum class CallKind : std::uint8_t { allocate, copy_in, launch, copy_out };

// A trace holds no times for these, only their order.
struct InferredCall {
  CallKind kind = CallKind::launch;
  std::uint32_t launch = 0;         // The one that it is, or that it comes before or after.
  std::vector<std::string> arrays;  // Their names.
  std::uint64_t bytes = 0;
};

struct PlacedBlock {
  std::uint32_t recorded = 0;  // Into Launch::blocks.
  std::uint32_t track = 0;     // Blocks that are on one SM at once have different tracks.
};

constexpr std::size_t time_slices = 16;

struct Multiprocessor {
  std::uint32_t number = 0;
  std::vector<PlacedBlock> blocks;        // By start.
  std::array<float, time_slices> load{};  // How many blocks it held, on average, in each slice of the launch.
};

struct Placement {
  std::vector<Multiprocessor>
      multiprocessors;       // Those that got a recorded block, by number. None on the CPU.
  std::uint32_t tracks = 1;  // The most blocks that one held at once.
  std::uint64_t end_ns = 1;
};

struct RunOutline {
  std::vector<InferredCall> calls;    // For a kernel that was run alone.
  HostRows host;                      // For a whole program.
  std::vector<Placement> placements;  // By launch.
};

RunOutline outline_of(const Trace& trace);

}  // namespace warpwalk::diagrams
