// The host's own reads of values that nothing wrote, and its accesses past the end of managed or pinned
// memory.
#include <algorithm>
#include <map>

#include "messages/findings.hpp"
#include "messages/host_code.hpp"
#include "visualizer/findings/host_findings.hpp"
#include "visualizer/replay/memory.hpp"

namespace warpwalk::findings {
namespace {

// Where a value that the host uses lay on the device.
struct UnwrittenOrigin {
  MemoryRange range;  // With no array if the host moved the value about itself.
  std::uint32_t copy = no_index;
};

UnwrittenOrigin origin_of_use(const TracedProgram& program, std::uint32_t index) {
  const MemoryRange& used = program.calls[index].target;
  for (std::uint32_t earlier = index; earlier-- > 0;) {
    const HostCall& call = program.calls[earlier];
    const MemoryRange& target = call.target;
    if (target.array != used.array || !was_made(call)) continue;
    if (call.kind == HostCallKind::allocate) break;
    if (call.kind != HostCallKind::copy || used.offset < target.offset || used.offset >= target.end())
      continue;
    if (call.unwritten_bytes == 0 && call.source.kind != MemoryKind::managed) break;
    const std::uint64_t into = used.offset - target.offset;
    MemoryRange range = used;
    range.kind = call.source.kind;
    range.array = call.source.array;
    range.offset = call.source.offset + into;
    if (target.rows > 1 && target.pitch != 0) {
      range.offset = call.source.offset + (into / target.pitch * call.source.pitch) + (into % target.pitch);
      range.rows = 1;
    }
    return {range, earlier};
  }
  return {used.kind == MemoryKind::managed ? used : MemoryRange{}};
}

// The last launch before the call that may reach the array; no_index if there is none.
std::uint32_t last_launch_with(const TracedProgram& program, std::uint32_t array, std::uint32_t end) {
  const std::uint32_t allocation = replay::allocation_of(program.trace, array, end);
  for (std::uint32_t index = end; index-- > 0;) {
    if (index == allocation) break;
    const HostCall& call = program.calls[index];
    if (replay::is_made_launch(call) &&
        (call.launch == no_index ? std::ranges::count(call.arrays, array) != 0
                                 : can_reach(program.replay, call.launch, first_device_region + array)))
      return index;
  }
  return no_index;
}

// Whether an earlier error kept the array from being written.
bool follows_an_error(const TracedProgram& program, const Findings& findings, std::uint32_t array,
                      std::uint32_t index) {
  return std::ranges::any_of(findings, [&](const Finding& finding) {
    if (finding.kind == FindingKind::api_error) {
      const HostCall& failed = program.calls[finding.calls.at(0)];
      return finding.calls[0] < index && (failed.kind == HostCallKind::launch || array == no_index ||
                                          failed.target.array == array || failed.source.array == array);
    }
    const bool skips_writes = finding.kind == FindingKind::out_of_bounds ||
                              finding.kind == FindingKind::misaligned ||
                              finding.kind == FindingKind::failed_assert;
    return skips_writes && finding.calls.empty() &&
           replay::call_of_launch(program.trace, finding.launch) < index &&
           (array == no_index || can_reach(program.replay, finding.launch, first_device_region + array));
  });
}

Finding use_of_unwritten(const TracedProgram& program, std::uint32_t index, const UnwrittenOrigin& origin) {
  const std::uint32_t array = origin.range.array;
  Finding finding = program.finding_at(FindingKind::uninitialized_read, index, array);
  if (array == no_index) {
    finding.describe(msg::host_reads_moved_value(), msg::host_reads_unwritten_fix());
    return finding;
  }
  program.add_call(finding, origin.copy);
  const std::uint32_t launch = last_launch_with(program, array, std::min(index, origin.copy));
  program.add_call(finding, launch);
  program.mark_elements(finding, origin.range, launch);
  Message what = msg::host_reads_unwritten(replay::range_text(program.trace, origin.range));
  if (origin.copy != no_index) {
    what = what.then(msg::unwritten_was_copied(program.name(program.calls[origin.copy]),
                                               program.line(origin.copy), program.name(array)));
  }
  if (launch == no_index) {
    finding.describe(what.then(msg::no_launch_is_given(program.name(array))),
                     origin.copy == no_index ? msg::new_managed_memory_fix() : msg::copy_of_unused_fix());
  } else {
    finding.describe(what.then(msg::launch_leaves_unwritten(replay::launch_text(program.calls[launch]),
                                                            program.line(launch))),
                     msg::host_reads_unwritten_fix());
  }
  return finding;
}

Finding overrun_by_host(const TracedProgram& program, std::uint32_t index) {
  const HostCall& access = program.calls[index];
  const std::uint32_t array = access.target.array;
  Finding finding = program.finding_at(FindingKind::out_of_bounds, index, array);
  program.add_call(finding, replay::allocation_of(program.trace, array, index));
  finding.describe(msg::host_overruns(access.kind == HostCallKind::host_write,
                                      replay::range_text(program.trace, access.target), program.name(array),
                                      program.trace.arrays[array].size),
                   msg::host_overruns_fix());
  return finding;
}

}  // namespace

void find_bad_host_accesses(const TracedProgram& program, Findings& findings) {
  std::map<std::pair<FindingKind, std::uint32_t>, std::size_t> known;  // By array.
  const auto report = [&](FindingKind kind, std::uint32_t array, std::uint32_t index, const auto& make) {
    const auto [entry, is_new] = known.try_emplace({kind, array}, findings.size());
    if (is_new) return findings.push_back(make());
    count_repeat(findings[entry->second], index);
    findings[entry->second].add_place(program.calls[index].place);
  };
  for (std::uint32_t index = 0; index < program.call_count(); ++index) {
    const HostCall& call = program.calls[index];
    if (replay::is_host_overrun(program.trace, call))
      report(FindingKind::out_of_bounds, call.target.array, index,
             [&] { return overrun_by_host(program, index); });
    if (call.kind != HostCallKind::use_unwritten) continue;
    const UnwrittenOrigin origin = origin_of_use(program, index);
    // A value that was moved may be one whose use is reported already.
    if (origin.range.array == no_index && !known.contains({FindingKind::uninitialized_read, no_index}) &&
        std::ranges::any_of(
            known, [](const auto& entry) { return entry.first.first == FindingKind::uninitialized_read; }))
      continue;
    if (follows_an_error(program, findings, origin.range.array, index)) continue;
    report(FindingKind::uninitialized_read, origin.range.array, index,
           [&] { return use_of_unwritten(program, index, origin); });
  }
}

}  // namespace warpwalk::findings
