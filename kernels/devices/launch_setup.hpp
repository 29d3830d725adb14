// What a program and a launch's configuration settle together, the same for both devices.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kernels/compiler/lower/program.hpp"
#include "kernels/compiler/lower/rules.hpp"

namespace warpwalk::devices {

// The argument that holds the length of an OpenCL __local argument, which is compiled as a shared array.
inline std::string length_argument_name(const std::string& array) { return "length of " + array; }

// The launch's shared and local arrays, with dynamic shared memory and __local arguments at their sizes.
std::vector<Array> launch_arrays(const lower::Program& program, const LaunchConfig& config);

// The start of the launch's table of regions: one for each of launch_arrays().
std::vector<lower::Region> own_regions(const lower::Program& program, const LaunchConfig& config);

Bytes pack_arguments(const lower::Program& program, const LaunchConfig& config);

// For each instruction, a number that warp operations share if they can meet from different sites.
std::vector<std::uint32_t> collective_kinds(const lower::Program& program);

// For each instruction, whether lanes wait there as those of a warp in lock step would: until no other lane
// can move, and none waits at an earlier such point. So it is where HIP asks which lanes are active, and at
// the end of each loop around such a place, which keeps the iterations apart.
std::vector<bool> convergence_points(const lower::Program& program);

}  // namespace warpwalk::devices
