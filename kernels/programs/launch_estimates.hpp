// Estimates a program's launches as it makes them, each from the memory that it finds.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <set>

#include "kernels/programs/launch_recorder.hpp"
#include "kernels/programs/modules.hpp"
#include "kernels/timing/estimate/card.hpp"

namespace warpwalk::programs {

class LaunchEstimates {
 public:
  // If `is_all`, nothing else is wanted of the run.
  LaunchEstimates(estimate::Card card, bool is_all, devices::Device& device, Modules& modules,
                  ProgramMemory& memory)
      : card_(std::move(card)), is_all_(is_all), device_(device), modules_(modules), memory_(memory) {}

  [[nodiscard]] bool is_all() const { return is_all_; }

  // Before the launch is made.
  void add(RegisteredKernel& kernel, const ProgramLaunch& launch);

  // Then, in place of tracing it: runs it for the sake of its results, unless that would take long.
  void run_if_quick(const ProgramLaunch& launch, devices::RunOptions options);

  // Whether the program has made no new launch for so long that it is to be ended. That is then noted.
  bool gives_up();

  // Adds the estimate, if there is one, and the notices.
  void finish(Trace& trace);

 private:
  using Clock = std::chrono::steady_clock;

  struct Entry {
    const RegisteredKernel* kernel = nullptr;
    std::vector<Bits> scalars;
    results::LaunchEstimate estimate;
    std::uint64_t unlike = 0;  // Of its repeats, those with other sizes or arguments.
  };

  Entry* stand_in_for(const RegisteredKernel& kernel, const LaunchConfig& config);
  results::LaunchEstimate estimate_now(RegisteredKernel& kernel, const ProgramLaunch& launch);
  std::uint32_t code_of(RegisteredKernel& kernel, const run::OptimisedCode& code, const std::string& symbol);

  estimate::Card card_;
  bool is_all_;
  devices::Device& device_;
  Modules& modules_;
  ProgramMemory& memory_;
  std::vector<Entry> entries_;
  std::vector<compiler::KernelCode> kernels_;
  std::map<const RegisteredKernel*, std::uint32_t> kernel_numbers_;
  std::set<const RegisteredKernel*> failed_;
  std::vector<std::string> notices_;
  double latest_instructions_ = 0;  // Of the launch that was added last. 0 if they are not known.
  std::uint64_t left_out_ = 0;
  std::uint64_t not_run_ = 0;
  std::string first_not_run_;
  Clock::duration estimating_{};
  Clock::duration running_{};
  std::optional<Clock::time_point> latest_news_;
  bool has_given_up_ = false;
};

}  // namespace warpwalk::programs
