// Builds a whole program against our CUDA runtime, runs it, and traces its host calls and launches.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "kernels/device/device.hpp"
#include "kernels/runtime/program_build.hpp"
#include "kernels/runtime/progress.hpp"

namespace warpwalk {

constexpr std::string_view runtime_library = "libwarpwalk_cudart.a";

struct ProgramOptions {
  std::vector<std::string> arguments;
  Schedule schedule;
  std::uint32_t step_limit = 0;  // 0 chooses one by the size of the data.
  std::optional<std::uint64_t> budget;
  std::uint32_t time_limit_s = 0;                    // 0 for none.
  std::function<void(const Progress&)> on_progress;  // A few times a second, after the first.
};

// What its main() is given.
std::vector<std::string> command_words(const BuiltProgram& program, const ProgramOptions& options);

// These throw InputError.
BuiltProgram build_for_tracing(const ProgramSources& sources);

// The first SIGINT meanwhile only ends the program. However that ends, the trace so far is returned.
Trace trace_program(const BuiltProgram& program, Device& device, const ProgramOptions& options);

}  // namespace warpwalk
