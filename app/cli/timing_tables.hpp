// Times as `time` prints them.
#pragma once

#include <string>

#include "kernels/timing/results/result.hpp"

namespace warpwalk::cli {

std::string duration_text(double milliseconds);
std::string timing_text(const results::Timing& timing);
std::string timing_csv(const results::Timing& timing);

}  // namespace warpwalk::cli
