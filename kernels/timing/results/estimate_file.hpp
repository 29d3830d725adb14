// An estimate as a worker, a trace and a site hold it. Each of those compresses and checks its own bytes.
#pragma once

#include <string>
#include <string_view>

#include "kernels/timing/results/estimate.hpp"

namespace warpwalk::results {

// Its messages are stored as words, so that a later release needs none of today's catalog.
std::string encode_estimate(Estimate estimate);

// The result has a run, every index in it is in range, and every figure is finite. A line may lie past the
// end of its file. Throws InputError at `name`.
Estimate decode_estimate(std::string_view bytes, const std::string& name);

}  // namespace warpwalk::results
