// How views and findings name blocks, threads and elements.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "visualizer/replay/replay.hpp"

namespace warpwalk::replay {

// "8", or "16×16" where there are more dimensions.
std::string shape_text(Dim3 shape);

// "5", or "(1, 2)" where there are more dimensions.
std::string position_text(Dim3 shape, std::uint64_t index);

// "thread 3 of block 1"; just "thread 3" in a grid of one block.
std::string thread_text(const LaunchConfig& config, ThreadId thread);

// "x[3]", "tile[1][2]", or a lone value's name. The element may lie outside the array.
std::string element_text(const Array& array, std::int64_t element);

// Rising elements as "`x[64]` to `x[95]`", or "`x[2]`, `x[5]`, `x[8]` and 3 more".
std::string elements_text(const Array& array, const std::vector<std::int64_t>& elements);

}  // namespace warpwalk::replay
