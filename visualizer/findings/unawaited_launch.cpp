// A traced launch runs to its end before the host goes on, so these programs work here and fail on their own.

#include "kernels/trace/stream_order.hpp"
#include "messages/programs.hpp"
#include "visualizer/findings/host_findings.hpp"

namespace warpwalk::findings {

void find_unawaited_launch(const TracedProgram& program, Findings& findings) {
  if (!program.trace.finished || program.ending.kind != EndingKind::exited) return;
  for (std::uint32_t index = program.call_count(); index-- > 0;) {
    const HostCall& call = program.calls[index];
    // A call that reports a kernel's failure has waited for it.
    const bool may_wait = call.kind == HostCallKind::callback || call.calls_left_out_before > 0 ||
                          (call.kind != HostCallKind::launch && !was_made(call));
    if (may_wait || blocking_of(call) != Blocking::not_at_all) return;
    if (call.launch == no_index || program.replay.launch(call.launch).printed.empty()) continue;
    Finding finding = program.finding_at(FindingKind::unwritten_output, index);
    finding.describe(msg::unawaited_print(call.text), msg::unawaited_launch_fix());
    return findings.push_back(std::move(finding));
  }
}

}  // namespace warpwalk::findings
