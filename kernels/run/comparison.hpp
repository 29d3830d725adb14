// Holds what another run left in memory to a traced one.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kernels/trace/trace.hpp"

namespace warpwalk::run {

struct Difference {
  std::string cell;  // "y[3]".
  std::string expected;
  std::string actual;
};

enum class Nans : std::uint8_t { never_pass, agree };

// `buffers` are the trace's first arrays as the other run left them. Integers must be equal. Floating
// values may differ a little, as fused operations and the order of atomics make them.
// Cells that nothing wrote, and pointers, are passed over.
std::optional<Difference> first_difference(const Trace& trace, const std::vector<Bytes>& buffers,
                                           Nans nans = Nans::never_pass);

}  // namespace warpwalk::run
