#include "kernels/devices/second_opinion.hpp"

#include <algorithm>
#include <chrono>

namespace warpwalk::devices {

bool is_found_endless(Device& cpu, const lower::Program& program, const LaunchConfig& config,
                      const RunOptions& options) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  const auto goes_on = [&](double done) {
    return std::chrono::steady_clock::now() < deadline && (!options.goes_on || options.goes_on(done));
  };
  const LaunchResult result = cpu.launch(program, config,
                                         {.step_limit = options.step_limit,
                                          .record_budget = 1 << 16,
                                          .goes_on = goes_on,
                                          .may_pass_step_limit = options.may_pass_step_limit,
                                          .screens = false});
  return std::ranges::any_of(result.faults, [](const Fault& fault) {
    return fault.kind == FaultKind::deadlock ||
           (fault.kind == FaultKind::step_limit && trend_of(fault) < LoopTrend::slow);
  });
}

void mark_as_only_long(std::span<Fault> faults) {
  for (Fault& fault : faults) {
    if (fault.kind != FaultKind::deadlock && fault.kind != FaultKind::step_limit) continue;
    const Bits iterations = fault.kind == FaultKind::step_limit ? iterations_of(fault) : 0;
    fault.kind = FaultKind::step_limit;
    fault.detail = (static_cast<Bits>(LoopTrend::slow) << 32) | iterations;
  }
}

}  // namespace warpwalk::devices
