// What timing a kernel gives. Every figure in it was measured on a GPU, now or in a recorded run.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace warpwalk {

// All the launches of one input, at one set of parameter values.
struct TimedRun {
  std::string label;  // "full grid"
  std::string size;   // To show beside it: "n = 2^24, threads = 256".
  std::vector<std::pair<std::string, std::int64_t>> parameters;
  double median_ms = 0;
  double lower_quartile_ms = 0;
  double upper_quartile_ms = 0;
  double fastest_ms = 0;
  double slowest_ms = 0;
  std::uint32_t samples = 0;

  bool operator==(const TimedRun&) const = default;
};

struct Timing {
  std::string input;        // The catalog name or file name.
  std::string source_hash;  // Of the code and the launches that were timed.
  std::string device;
  std::string date;       // "2026-01-31"
  bool recorded = false;  // Measured earlier on another machine. Whatever shows it must say so.
  std::vector<TimedRun> runs;

  bool operator==(const Timing&) const = default;
};

}  // namespace warpwalk
