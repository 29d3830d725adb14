// A kernel's findings as lines of text, for tests that hold them to a list.
#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "kernels/native/native_platform.hpp"
#include "tests/support/on_both_devices.hpp"
#include "tests/support/requests.hpp"
#include "visualizer/findings/report.hpp"

namespace warpwalk::tests {

inline std::vector<DeviceKind> devices_at_hand() {
  if (!test_gpu().why_no_gpu.empty()) return {DeviceKind::cpu};
  return {DeviceKind::cpu, DeviceKind::gpu};
}

inline Trace traced(std::string_view source, std::string_view flags, DeviceKind device,
                    std::uint64_t record_budget = devices::RunOptions{}.record_budget) {
  const ScratchFolder folder;
  folder.write("kernel.cu", source);
  const spec::Request request = cpu_request(folder.path() / "kernel.cu", flags);
  const devices::RunOptions options{{}, request.step_limit, record_budget};
  const run::Plan plan = plan_for(request, native::native_platform());
  return device == DeviceKind::gpu ? record(plan, *test_gpu().device, options) : trace_plan(plan, options);
}

// "error race, line 4: Thread 1 reads...", for each finding that is at least as severe as `least`.
inline std::vector<std::string> outlines(const Trace& trace,
                                         findings::Severity least = findings::Severity::warning) {
  std::vector<std::string> lines;
  for (const findings::Finding& finding : findings::analyse(replay::Replay(trace)).findings) {
    if (finding.severity() > least) continue;
    lines.push_back(fmt::format("{} {}, line {}: {}", to_string(finding.severity()), to_string(finding.kind),
                                finding.places[0].line, finding.message()));
  }
  return lines;
}

inline std::vector<std::string> outlines(std::string_view source, std::string_view flags, DeviceKind device) {
  return outlines(traced(source, flags, device));
}

}  // namespace warpwalk::tests
