// Which steps of a long run to keep.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "visualizer/diagrams/loaded_run.hpp"

namespace warpwalk::exports {

struct StepChoice {
  std::uint32_t count = 0;   // Chooses among the steps before this one.
  std::uint32_t most = 0;    // At least 8.
  std::uint32_t spread = 0;  // How many of them to space evenly through the run.
  std::uint32_t wanted = 0;  // A step that must be kept.
};

// In order: all of them if they fit. Else those of findings, those that start and end launches, and
// unbroken stretches at both ends.
std::vector<std::uint32_t> choose_steps(const diagrams::LoadedRun& run, const StepChoice& choice);

// "40 steps left out" if there is a gap before steps[k]; else empty.
std::string gap_before(const std::vector<std::uint32_t>& steps, std::size_t k);

// A sentence, if any step before the last is missing.
std::string left_out_notice(const std::vector<std::uint32_t>& steps);

}  // namespace warpwalk::exports
