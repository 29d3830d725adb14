// An estimate as `estimate` prints it. docs/estimates.md describes the JSON.
#pragma once

#include <string>

#include "kernels/timing/results/estimate.hpp"
#include "kernels/timing/results/result.hpp"

namespace warpwalk::cli {

// `measured` is of the same input on the same card. It may have no runs.
std::string estimate_text(const results::Estimate& estimate, const results::Timing& measured = {});
std::string estimate_json(const results::Estimate& estimate, const results::Timing& measured);

}  // namespace warpwalk::cli
