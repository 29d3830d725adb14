// Holds an optimised build's result to the traced one, since the time of a wrong answer means nothing.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kernels/trace/trace.hpp"

namespace warpwalk {

// `buffers` are the trace's first arrays as the other build left them. Integers must be equal. Floating
// values may differ a little, as fused operations and the order of atomics make them; a NaN never passes.
// Cells that nothing wrote, and pointers, are passed over. Returns the first difference, in words.
std::optional<std::string> first_difference(const Trace& trace, const std::vector<Bytes>& buffers);

}  // namespace warpwalk
