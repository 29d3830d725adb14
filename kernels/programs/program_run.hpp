// Builds a whole program against our CUDA runtime, runs it, and traces its host calls and launches.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "kernels/devices/device.hpp"
#include "kernels/launch/spec/request.hpp"
#include "kernels/programs/program_build.hpp"
#include "kernels/run/progress.hpp"
#include "kernels/timing/estimate/card.hpp"

namespace warpwalk::programs {

constexpr std::string_view runtime_library = "libwarpwalk_cudart.a";

struct ProgramOptions {
  std::vector<std::string> arguments;
  devices::Schedule schedule;
  std::uint32_t step_limit = 0;  // 0 chooses one by the size of the data.
  std::optional<std::uint64_t> budget;
  std::uint32_t time_limit_s = 0;     // 0 for none.
  run::ProgressListener on_progress;  // A few times a second, after the first.
  // If set, the CPU device carries on where a GPU gives out, and this is told why.
  std::function<void(const Message&)> on_fallback;
  std::function<std::unique_ptr<devices::Device>()> open_cpu;  // For that.
  bool keeps_every_launch = false;                             // While the budget lasts.
  spec::Counting counting = spec::Counting::as_written;        // Any other needs `open_cpu`.
  std::optional<estimate::Card> card;                          // If the launches are to be estimated.
  bool only_estimates = false;  // Then none is traced, and large ones are not run.
};

// What its main() is given.
std::vector<std::string> command_words(const BuiltProgram& program, const ProgramOptions& options);

// These throw InputError.
BuiltProgram build_for_tracing(const ProgramSources& sources);

// The first SIGINT meanwhile only ends the program. However that ends, the trace so far is returned.
Trace trace_program(const BuiltProgram& program, devices::Device& device, const ProgramOptions& options);

}  // namespace warpwalk::programs
