#include "visualizer/findings/launch_sequences.hpp"

#include <algorithm>
#include <ranges>
#include <span>

#include "kernels/trace/stream_order.hpp"
#include "visualizer/replay/execution_order.hpp"
#include "visualizer/replay/host_calls.hpp"

namespace warpwalk::findings {
namespace {

bool are_alike(const Launch& a, const Launch& b) { return a.kernel == b.kernel && a.config == b.config; }

std::span<const Launch> launches_of(const Trace& trace, const LaunchSequence& sequence) {
  return std::span(trace.launches).subspan(sequence.first, sequence.end - sequence.first);
}

bool has_like(const Trace& trace, const LaunchSequence& sequence, const Launch& launch) {
  return std::ranges::any_of(launches_of(trace, sequence),
                             [&](const Launch& own) { return are_alike(own, launch); });
}

std::vector<LaunchSequence> split(const replay::Replay& replay) {
  const Trace& trace = replay.trace();
  std::vector<LaunchSequence> sequences;
  replay::Regions used;
  std::set<unsigned> in_hosts_reach;
  bool is_open = false;
  const auto is_written = [&](unsigned region) { return used.written.contains(region); };
  for (const HostCall& call : trace.host.value().calls) {
    if (call.kind == HostCallKind::allocate && call.target.kind != MemoryKind::device)
      in_hosts_reach.insert(first_device_region + call.target.array);
    if (call.calls_left_out_before > 0 || replay::is_left_out_launch(call) ||
        (call.kind == HostCallKind::copy && is_written(first_device_region + call.source.array)) ||
        (blocking_of(call) != Blocking::not_at_all && std::ranges::any_of(in_hosts_reach, is_written)))
      is_open = false;
    if (call.launch == no_index) continue;
    const Launch& launch = trace.launches[call.launch];
    const auto replaces = [&](const ArrayUpdate& update) {
      return used.contains(first_device_region + update.array);
    };
    if (!is_open || sequences.back().end != call.launch || std::ranges::any_of(launch.updates, replaces) ||
        has_like(trace, sequences.back(), launch)) {
      sequences.push_back({call.launch});
      used = {};
    }
    is_open = true;
    sequences.back().end = call.launch + 1;
    const replay::Regions& regions = replay.order(call.launch).regions();
    used.read.insert(regions.read.begin(), regions.read.end());
    used.written.insert(regions.written.begin(), regions.written.end());
  }
  return sequences;
}

std::set<unsigned> handed_on(const replay::Replay& replay, const LaunchSequence& sequence) {
  const Trace& trace = replay.trace();
  std::set<unsigned> regions;
  for (const HostCall& call :
       std::span(trace.host.value().calls).subspan(replay::call_of_launch(trace, sequence.first))) {
    // A single element is the result of a reduction in place, and says nothing of the others.
    if (call.kind == HostCallKind::copy && call.source.array != no_index &&
        call.source.bytes() > trace.arrays[call.source.array].element.size)
      regions.insert(first_device_region + call.source.array);
    if (call.launch != no_index && !has_like(trace, sequence, trace.launches[call.launch])) {
      const std::set<unsigned>& read = replay.order(call.launch).regions().read;
      regions.insert(read.begin(), read.end());
    }
  }
  return regions;
}

}  // namespace

bool is_all_recorded(const replay::Replay& replay, const LaunchSequence& sequence) {
  return std::ranges::all_of(std::views::iota(sequence.first, sequence.end),
                             [&](std::uint32_t launch) { return replay.order(launch).is_whole(); });
}

std::vector<LaunchSequence> find_launch_sequences(const replay::Replay& replay) {
  const Trace& trace = replay.trace();
  if (!trace.host) return {{0, static_cast<std::uint32_t>(trace.launches.size())}};
  std::vector<LaunchSequence> sequences = split(replay);
  for (auto sequence = sequences.begin(); sequence != sequences.end(); ++sequence) {
    sequence->handed_on = handed_on(replay, *sequence);
    sequence->is_repeat = std::any_of(sequences.begin(), sequence, [&](const LaunchSequence& earlier) {
      return std::ranges::equal(launches_of(trace, earlier), launches_of(trace, *sequence), are_alike);
    });
  }
  return sequences;
}

}  // namespace warpwalk::findings
