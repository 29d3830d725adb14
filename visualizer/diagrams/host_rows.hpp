// A whole program's calls as the rows of the Timeline. A loop has a row for each call in its body, so the
// rows follow the length of the source and not of the run.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kernels/trace/trace.hpp"

namespace warpwalk::diagrams {

struct HostRow {
  // Rising, as Selection::call. None if the row stands for calls that the trace left out.
  std::vector<std::uint32_t> calls;
  std::string verb;                     // "copy in".
  std::string object;                   // "d_a (64 bytes)", of the first call.
  std::string description;              // A sentence on the first call.
  bool varies = false;                  // Later calls differ in their arrays or sizes.
  std::vector<std::uint32_t> launches;  // Those of the trace that its calls made.
  std::uint32_t lane = 0;
  std::uint32_t event_lane = no_index;  // Where the event that it waits for was recorded.
  std::uint32_t loop = no_index;        // The rows of one loop share it.
};

constexpr std::size_t most_lanes = 6;

struct HostRows {
  std::vector<HostRow> rows;                // The last is the program's end.
  std::vector<std::uint32_t> streams;       // Those that got work, by lane. The last lane takes all the rest.
  std::vector<std::uint32_t> row_of;        // By call. no_index for a query that went well.
  std::vector<std::uint32_t> launch_calls;  // By launch.
  std::uint32_t first_trouble = 0;          // The first call that went wrong, or else the program's end.
};

// The trace must be a program's.
HostRows host_rows_of(const Trace& trace);

// A sentence on one call, or on the program's end.
std::string call_description(const Trace& trace, std::uint32_t call);

// "64 bytes", "16 KiB".
std::string size_text(std::uint64_t bytes);

}  // namespace warpwalk::diagrams
