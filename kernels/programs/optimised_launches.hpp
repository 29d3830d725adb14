// Gives a program's launches the costs of its optimised build.
#pragma once

#include <map>
#include <set>

#include "kernels/launch/spec/request.hpp"
#include "kernels/programs/launch_recorder.hpp"
#include "kernels/programs/modules.hpp"
#include "kernels/trace/optimised_counts.hpp"

namespace warpwalk::programs {

class OptimisedLaunches {
 public:
  OptimisedLaunches(spec::Counting counting, std::function<std::unique_ptr<devices::Device>()> open_cpu,
                    Modules& modules, ProgramMemory& memory)
      : counting_(counting), open_cpu_(std::move(open_cpu)), modules_(modules), memory_(memory) {}

  // As a LaunchRecorder::Counter.
  void count(RegisteredKernel& kernel, const ProgramLaunch& made, const LaunchRecorder::TracedLaunch& traced);

  [[nodiscard]] const std::vector<std::string>& notices() const { return notices_; }

 private:
  using Likeness = std::pair<const lower::Program*, std::vector<std::uint64_t>>;

  OptimisedCounts run(RegisteredKernel& kernel, const ProgramLaunch& made,
                      const LaunchRecorder::TracedLaunch& traced);

  spec::Counting counting_;
  std::function<std::unique_ptr<devices::Device>()> open_cpu_;
  Modules& modules_;
  ProgramMemory& memory_;
  std::unique_ptr<devices::Device> cpu_;
  std::map<Likeness, OptimisedCounts> counted_;
  std::set<const lower::Program*> failed_;
  std::vector<std::string> notices_;
};

}  // namespace warpwalk::programs
