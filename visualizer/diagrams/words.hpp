// How views name blocks, threads and cells.
#pragma once

#include <cstdint>
#include <string>

#include "visualizer/replay/replay.hpp"

namespace warpwalk {

// "8", or "16×16" where there are more dimensions.
std::string shape_text(Dim3 shape);

// "5", or "(1, 2)" where there are more dimensions.
std::string position_text(Dim3 shape, std::uint64_t index);

// "thread 3 of block 1"; just "thread 3" in a grid of one block.
std::string thread_text(const LaunchConfig& config, ThreadId thread);

// "x[3]", "tile[1][2]", or a lone value's name. The element may lie outside the array.
std::string element_text(const Array& array, std::int64_t element);

}  // namespace warpwalk
