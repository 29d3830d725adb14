// A traced launch runs to its end before the host goes on, so these programs work here and fail on their own.

#include "messages/programs.hpp"
#include "visualizer/findings/host_findings.hpp"
#include "visualizer/findings/stream_order.hpp"

namespace warpwalk::findings {
namespace {

// An array that the launch changes and that the host reads with no copy; no_index if there is none.
std::uint32_t result_in_reach(const TracedProgram& program, const Launch& launch) {
  for (const Snapshot& result : launch.results) {
    const std::uint32_t allocation = replay::allocation_of(program.trace, result.array);
    if (allocation != no_index && program.calls[allocation].target.kind != MemoryKind::device)
      return result.array;
  }
  return no_index;
}

Finding unawaited_copy(const TracedProgram& program, std::uint32_t index) {
  const HostCall& copy = program.calls[index];
  Finding finding = program.finding_at(FindingKind::unwritten_output, index, copy.target.array);
  finding.describe(msg::unawaited_copy(program.name(copy.target.array), program.name(copy)),
                   msg::unawaited_copy_fix());
  return finding;
}

}  // namespace

void find_unawaited_launch(const TracedProgram& program, Findings& findings) {
  if (!program.trace.finished || program.ending.kind != EndingKind::exited) return;
  // Freeing waits too. That brings out what was printed, but is too late for reading a result.
  bool is_flushed = false;
  for (std::uint32_t index = program.call_count(); index-- > 0;) {
    const HostCall& call = program.calls[index];
    const bool frees = call.kind == HostCallKind::free || call.kind == HostCallKind::reset;
    // A call that reports a kernel's failure has waited for it.
    const bool may_wait = call.kind == HostCallKind::callback || call.calls_left_out_before > 0 ||
                          (call.kind != HostCallKind::launch && !was_made(call));
    if (!frees && (may_wait || blocking_of(call) != Blocking::not_at_all)) return;
    is_flushed = is_flushed || (frees && !call.is_async);
    if (call.kind == HostCallKind::copy && call.target.kind == MemoryKind::pinned && !is_on_host(call.source))
      return findings.push_back(unawaited_copy(program, index));
    if (call.launch == no_index) continue;
    const Launch& launch = program.replay.launch(call.launch);
    const bool loses_output = !launch.printed.empty() && !is_flushed;
    const std::uint32_t array = loses_output ? no_index : result_in_reach(program, launch);
    if (!loses_output && array == no_index) continue;
    Finding finding = program.finding_at(FindingKind::unwritten_output, index, array);
    finding.describe(loses_output ? msg::unawaited_print(call.text)
                                  : msg::unawaited_launch(call.text, program.name(array)),
                     msg::unawaited_launch_fix());
    return findings.push_back(std::move(finding));
  }
}

}  // namespace warpwalk::findings
