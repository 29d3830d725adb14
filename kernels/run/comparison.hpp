// Holds what another run left in memory to a traced one.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "kernels/run/rounding_noise.hpp"

namespace warpwalk::run {

struct Difference {
  std::string cell;  // "y[3]".
  std::string expected;
  std::string actual;
};

enum class Nans : std::uint8_t { never_pass, agree };

// `buffers` are the trace's first arrays as the other run left them. They are held to the default tolerance
// of expected results. `excused` gives those of the mismatches that are to pass all the same.
std::optional<Difference> first_difference(const Trace& trace, std::vector<Bytes> buffers,
                                           Nans nans = Nans::never_pass,
                                           const std::function<Mismatches(Mismatches)>& excused = {});

}  // namespace warpwalk::run
