// Builds a whole program optimised, against the real CUDA runtime, runs it, and gives its launches' times.
#pragma once

#include <string>
#include <vector>

#include "kernels/devices/gpu/gpu_info.hpp"
#include "kernels/programs/program_run.hpp"

namespace warpwalk::programs {

// All the launches of one kernel in one shape.
struct TimedLaunches {
  std::string kernel;  // "fold<int, 64>"
  Dim3 grid;
  Dim3 block;
  std::uint64_t shared_bytes = 0;
  std::vector<double> milliseconds;  // In the order launched.
};

struct ProgramTimes {
  std::vector<TimedLaunches> launches;  // In the order of their first launches.
  int exit_status = 0;
};

// These throw InputError.
BuiltProgram build_for_timing(const ProgramSources& sources, int architecture);

// Takes the options' arguments and time limit. What the program prints is dropped. It reads our standard
// input if that is a file. A crash, or an error on the GPU, gives no times.
ProgramTimes time_launches(const BuiltProgram& program, const ProgramOptions& options,
                           const gpu::GpuInfo& card = {});

}  // namespace warpwalk::programs
