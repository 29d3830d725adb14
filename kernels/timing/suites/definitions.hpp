// What each suite measures, and the data that they share.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kernels/timing/quick_random.hpp"
#include "kernels/timing/suite_run.hpp"

namespace warpwalk::timing {

struct SuiteDefinition {
  void (*run)(SuiteRun&) = nullptr;
  std::vector<spec::Setting> settings;
  std::vector<results::Chart> charts;
  std::string baseline;  // The file in baselines/, if it has one.
  bool reads_file = false;
};

SuiteDefinition add_suite();
SuiteDefinition coalescing_suite();
SuiteDefinition banks_suite();
SuiteDefinition latency_suite();
SuiteDefinition reduce_suite();
SuiteDefinition dot_suite();
SuiteDefinition histogram_suite();
SuiteDefinition triad_suite();
SuiteDefinition stream_suite();

// What the kernel of that name gives, by a loop on the host.
std::uint64_t map_and_sum(std::span<const std::uint32_t> words, std::int64_t steps);

constexpr const char* cpu_loop = "CPU loop";
constexpr std::int64_t usual_width = 256;

constexpr std::int64_t two_to(int power) { return std::int64_t{1} << power; }

inline spec::Setting size_setting(const std::string& name, std::int64_t usual, std::int64_t most) {
  return {.name = name, .label = name, .default_value = usual, .minimum = 1, .maximum = most, .limit = most};
}

// From `first`, doubling, and ending with `last` itself.
inline std::vector<std::int64_t> doublings(std::int64_t first, std::int64_t last) {
  std::vector<std::int64_t> values;
  for (std::int64_t value = first; value < last; value *= 2) values.push_back(value);
  values.push_back(last);
  return values;
}

// Whole numbers from -4 to 4. Their sums stay near zero, where a float holds every whole number.
template <typename T>
std::vector<T> small_numbers(std::int64_t count, std::uint64_t seed) {
  std::vector<T> numbers(count);
  QuickRandom random(seed);
  for (T& number : numbers) number = static_cast<T>(static_cast<int>(random.below(9)) - 4);
  return numbers;
}

// On the GPU, if there is one.
template <typename T>
std::optional<gpu::Memory> uploaded(const SuiteRun& run, const std::vector<T>& values) {
  if (!run.has_gpu()) return std::nullopt;
  return run.bench().upload(values);
}

}  // namespace warpwalk::timing
