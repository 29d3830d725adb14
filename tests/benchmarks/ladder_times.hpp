// A set of ladders as it was measured on one card, and the measuring.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tests/benchmarks/ladders.hpp"

namespace warpwalk::tests {

struct MeasuredVariant {
  std::string name;
  std::string source_hash;
  double microseconds = 0;
  std::vector<std::uint32_t> registers;  // Of each launch, by Nsight Compute. 0 until its report is added.
  std::vector<std::uint32_t> blocks_per_sm;
};

struct LadderTimes {
  std::string device;
  int driver = 0;  // The newest CUDA that it runs: 13000 for 13.0.
  std::string date;
  std::vector<MeasuredVariant> variants;
};

// All of these throw InputError.

LadderTimes read_times(const std::string& path);
void write_times(const std::string& path, const LadderTimes& times);

// As `warpwalk time` does, but with no trace first. Warns if a ladder's variants differ in their buffer
// `out`.
LadderTimes measure_variants(const std::vector<Variant>& variants);

// Once each and in order, for Nsight Compute to see.
void launch_variants(const std::vector<Variant>& variants);

// From the CSV that `ncu --csv --page raw` wrote of those launches.
void add_profile(LadderTimes& times, const std::string& path);

}  // namespace warpwalk::tests
