// A host clock that is started before a launch and stopped before the launch has ended. The trace has only
// when clocks are read, so this keeps quiet wherever the readings could serve something else.
#include <map>
#include <optional>

#include "kernels/trace/stream_order.hpp"
#include "messages/host_code.hpp"
#include "visualizer/findings/host_findings.hpp"

namespace warpwalk::findings {
namespace {

bool moves_data(const HostCall& call) {
  return call.kind == HostCallKind::copy || call.kind == HostCallKind::set;
}
bool may_wait(const HostCall& call) { return blocking_of(call) != Blocking::not_at_all; }

struct TimedLaunch {
  std::uint32_t start = no_index;
  std::uint32_t launch = no_index;
};

// The reading before this one, if launches lie between the two and nothing waits for the last of them.
std::optional<TimedLaunch> launch_timed_by(const TracedProgram& program, std::uint32_t stop) {
  using enum HostCallKind;
  TimedLaunch timed;
  for (std::uint32_t index = stop; index-- > 0;) {
    const HostCall& call = program.calls[index];
    if (call.kind == read_clock) {
      timed.start = index;
      const bool is_a_pair =
          call.detail == program.calls[stop].detail && call.site != program.calls[stop].site;
      return is_a_pair && timed.launch != no_index ? std::optional(timed) : std::nullopt;
    }
    // With events the program times the GPU itself, and its clock is for the host's share.
    if (call.kind == record_event || call.kind == allocate || call.kind == callback ||
        call.kind == host_poll || !was_made(call) || (timed.launch == no_index && may_wait(call)))
      break;
    if (call.kind == launch && timed.launch == no_index) timed.launch = index;
  }
  return std::nullopt;
}

// Whether what follows the reading shows that it is not meant as the kernel's end.
bool has_other_purpose(const TracedProgram& program, const TimedLaunch& timed, std::uint32_t stop) {
  bool has_waited = false;
  bool has_copied = false;
  for (std::uint32_t index = stop + 1; index < program.call_count(); ++index) {
    const HostCall& call = program.calls[index];
    if (call.calls_left_out_before > 0) return true;
    // Straight before a launch, it may be that one's seed or start.
    if (call.kind == HostCallKind::launch) return !has_waited && !has_copied;
    has_waited = has_waited || may_wait(call);
    has_copied = has_copied || moves_data(call);
    if (call.kind != HostCallKind::read_clock) continue;
    if (call.site == program.calls[timed.start].site) return false;
    // The true end, or the host's own work being timed meanwhile; unless a new pair begins after the results.
    const bool begins_pair =
        index + 1 < program.call_count() && program.calls[index + 1].kind == HostCallKind::read_clock;
    return !(has_waited && has_copied && begins_pair);
  }
  return false;
}

// An empty kernel is launched to measure just what a launch costs.
bool does_work(const TracedProgram& program, const HostCall& launch) {
  return !launch.arrays.empty() ||
         (launch.launch != no_index && !program.replay.launch(launch.launch).results.empty());
}

}  // namespace

void find_early_clocks(const TracedProgram& program, Findings& findings) {
  if (!program.trace.finished || program.ending.kind != EndingKind::exited) return;
  std::map<std::uint32_t, std::size_t> known;  // By site.
  for (std::uint32_t stop = 0; stop < program.call_count(); ++stop) {
    const HostCall& reading = program.calls[stop];
    if (reading.kind != HostCallKind::read_clock || reading.is_async || reading.place.line == 0) continue;
    const std::optional<TimedLaunch> timed = launch_timed_by(program, stop);
    if (!timed || !does_work(program, program.calls[timed->launch]) ||
        has_other_purpose(program, *timed, stop))
      continue;
    if (const auto [entry, is_new] = known.try_emplace(reading.site, findings.size()); !is_new) {
      count_repeat(findings[entry->second], stop);
      continue;
    }
    Finding& finding = findings.emplace_back(program.finding_at(FindingKind::timing_without_wait, stop));
    program.add_call(finding, timed->launch);
    finding.describe(msg::clock_stops_early(program.calls[timed->launch].text, program.line(timed->launch)),
                     msg::clock_stops_early_fix());
  }
}

}  // namespace warpwalk::findings
