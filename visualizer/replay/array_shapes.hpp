// The rows, columns and layers of an array: as it is declared, or as a 2-D or 3-D launch indexes it.
#pragma once

#include <cstdint>
#include <map>

#include "visualizer/replay/index_space.hpp"
#include "visualizer/replay/replay.hpp"

namespace warpwalk::replay {

// By region, for every named array. An index space has one slot for each scalar: a float4 takes four columns.
std::map<unsigned, IndexSpace> find_array_shapes(const Replay& replay, std::uint32_t launch);

}  // namespace warpwalk::replay
