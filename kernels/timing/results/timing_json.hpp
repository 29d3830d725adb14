// The JSON of `warpwalk time --json`, which is also the format of the recorded runs in assets/timings.
#pragma once

#include <string>
#include <string_view>

#include "kernels/timing/results/result.hpp"

namespace warpwalk::results {

constexpr int timing_version = 1;

std::string timing_to_json(const Timing& timing);

// Throws InputError, with no place.
Timing timing_from_json(std::string_view text);

}  // namespace warpwalk::results
