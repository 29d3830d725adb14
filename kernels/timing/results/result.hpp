// What timing a kernel or a suite gives. Every figure in it was measured, now or in a recorded run.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace warpwalk::results {

// One stage's work on one chunk, from the start of the run.
struct TimedSpan {
  std::string stage;  // "copy"
  std::uint32_t chunk = 0;
  std::uint32_t slot = 0;
  double start_ms = 0;
  double end_ms = 0;

  bool operator==(const TimedSpan&) const = default;
};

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

  // The rest is for suites.
  std::string chart;        // Its Chart::name.
  std::string source;       // A key of Timing::sources. Empty for a copy or a CPU loop.
  bool on_cpu = false;      // Then it was measured in this run, unless Timing::cpu_recorded.
  std::uint64_t bytes = 0;  // That the job must read and write. 0 where that says nothing.
  std::string untimed;      // Why it has no samples.
  std::vector<TimedSpan> spans;

  [[nodiscard]] double gb_per_s() const {
    return median_ms > 0 ? static_cast<double>(bytes) / median_ms / 1e6 : 0;
  }

  [[nodiscard]] std::optional<std::int64_t> parameter(const std::string& name) const {
    for (const auto& [own, value] : parameters) {
      if (own == name) return value;
    }
    return std::nullopt;
  }

  bool operator==(const TimedRun&) const = default;
};

// Runs that are to be compared.
struct Chart {
  std::string name;  // "float-sizes"
  std::string title;
  std::string note;
  bool by_bandwidth = false;  // Its runs are held against the card's memory. Else it compares times.
  std::string axis;           // In a sweep, the parameter that changes. Runs of one label form a line.

  bool operator==(const Chart&) const = default;
};

struct Timing {
  std::string input;        // The catalog name, file name or "suite:NAME".
  std::string source_hash;  // Of the code and the launches that were timed.
  std::string device;       // Empty if a suite has only CPU loops.
  std::string date;         // "2026-01-31"
  bool recorded = false;    // Measured earlier on another machine. Whatever shows it must say so.
  std::vector<TimedRun> runs;

  // The rest is for suites.
  std::vector<Chart> charts;
  std::string cpu;
  bool cpu_recorded = false;  // The CPU loops are from the recording too.
  double copy_gb_per_s = 0;   // Read and written by a large copy within the card.
  double nominal_gb_per_s = 0;
  std::map<std::string, std::int64_t> settings;
  std::map<std::string, std::string> sources;  // The hash of each kernel and baseline.

  [[nodiscard]] std::vector<TimedRun> runs_of(const Chart& chart) const {
    std::vector<TimedRun> found;
    for (const TimedRun& run : runs) {
      if (run.chart == chart.name) found.push_back(run);
    }
    return found;
  }

  bool operator==(const Timing&) const = default;
};

}  // namespace warpwalk::results
