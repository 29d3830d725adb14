// What a program and a launch's configuration settle together, the same for both devices.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/lower/program.hpp"
#include "kernels/lower/rules.hpp"

namespace warpwalk {

// The launch's shared and local arrays, with dynamic shared memory at its size.
std::vector<Array> launch_arrays(const lower::Program& program, const LaunchConfig& config);

// The start of the launch's table of regions: one for each of launch_arrays().
std::vector<lower::Region> own_regions(const lower::Program& program, const LaunchConfig& config);

Bytes pack_arguments(const lower::Program& program, const LaunchConfig& config);

// For each instruction, a number that warp operations share if they can meet from different sites.
std::vector<std::uint32_t> meeting_kinds(const lower::Program& program);

}  // namespace warpwalk
