// A timing's figures in words, the same in a terminal and in a view.
#pragma once

#include <fmt/format.h>

#include <bit>
#include <string>

#include "kernels/timing/results/result.hpp"

namespace warpwalk::results {

// "1000", "2^24".
inline std::string size_text(std::int64_t value) {
  const auto bits = static_cast<std::uint64_t>(value);
  return value >= 65536 && std::has_single_bit(bits) ? fmt::format("2^{}", std::countr_zero(bits))
                                                     : std::to_string(value);
}

// To the run's parameters and its size.
inline void add_parameter(TimedRun& run, const std::string& name, std::int64_t value) {
  run.parameters.emplace_back(name, value);
  run.size += fmt::format("{}{} = {}", run.size.empty() ? "" : ", ", name, size_text(value));
}

// "3105 GB/s", "4.2 GB/s".
inline std::string bandwidth_text(double gb_per_s) {
  return fmt::format("{:.{}f} GB/s", gb_per_s,
                     static_cast<int>(gb_per_s < 99.95) + static_cast<int>(gb_per_s < 0.995));
}

// Where a suite's figures come from, in a sentence or two.
inline std::string origin_text(const Timing& timing) {
  std::string text = "No GPU times.";
  if (!timing.device.empty()) {
    text = fmt::format("GPU times {} on {}, {}{}.", timing.recorded ? "recorded" : "measured", timing.device,
                       timing.date, timing.recorded ? ", not on this machine" : "");
  }
  return text + fmt::format(" CPU loops {}, on one core of {}.",
                            timing.cpu_recorded ? "recorded with them" : "measured here", timing.cpu);
}

}  // namespace warpwalk::results
