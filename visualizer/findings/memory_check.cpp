#include "visualizer/findings/memory_check.hpp"

#include <algorithm>
#include <memory>

#include "kernels/base/error.hpp"
#include "messages/program_runs.hpp"
#include "visualizer/findings/report.hpp"
#include "visualizer/findings/traced_program.hpp"

namespace warpwalk::findings {

void refuse_if_short_of_memory(const Trace& trace) {
  // The runtime gives no reason for a size that no card has.
  const auto meets_our_limit = [](const HostCall& call) {
    return call.error == "cudaErrorMemoryAllocation" && !call.detail.empty();
  };
  if (!trace.host || std::ranges::none_of(trace.host->calls, meets_our_limit)) return;
  const replay::Replay replay(std::shared_ptr<const Trace>(std::shared_ptr<void>(), &trace));
  const TracedProgram program(replay);
  for (const Finding& finding : analyse(replay, {.keeps_flow = false}).findings) {
    if (finding.kind != FindingKind::api_error || finding.calls.empty()) continue;
    const HostCall& call = program.calls[finding.calls.front()];
    if (!meets_our_limit(call)) continue;
    throw InputError(trace.files.at(call.place.file).name, static_cast<int>(call.place.line),
                     msg::program_needs_more_memory(program.name(call), call.target.size, call.detail));
  }
}

}  // namespace warpwalk::findings
