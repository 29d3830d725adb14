#include <algorithm>
#include <map>

#include "messages/findings.hpp"
#include "messages/programs.hpp"
#include "visualizer/findings/host_findings.hpp"

namespace warpwalk::findings {
namespace {

constexpr std::size_t most_lines = 6;

// The allocations that are never freed, in order. None if that cannot be told.
std::vector<std::uint32_t> unfreed(const TracedProgram& program) {
  std::map<std::uint32_t, std::uint32_t> live;  // By array.
  for (std::uint32_t index = 0; index < program.call_count(); ++index) {
    const HostCall& call = program.calls[index];
    // A free that fails was meant for one of these.
    if (call.calls_left_out_before > 0 || (call.kind == HostCallKind::free && !was_made(call))) return {};
    if (call.kind == HostCallKind::allocate && was_made(call) && call.target.array != no_index &&
        call.place.line != 0)
      live[call.target.array] = index;
    if (call.kind == HostCallKind::free) live.erase(call.target.array);
    if (call.kind == HostCallKind::reset) live.clear();
  }
  std::vector<std::uint32_t> allocations;
  allocations.reserve(live.size());
  for (const auto& [array, index] : live) allocations.push_back(index);
  std::ranges::sort(allocations);
  return allocations;
}

}  // namespace

void find_leaks(const TracedProgram& program, Findings& findings) {
  const std::vector<std::uint32_t> allocations = unfreed(program);
  if (!program.ended_well() || allocations.empty()) return;
  Finding finding =
      program.finding_at(FindingKind::leak, allocations[0], program.calls[allocations[0]].target.array);
  finding.count = allocations.size();
  finding.calls = allocations;
  finding.places.clear();
  std::vector<Message> names;
  std::uint64_t bytes = 0;
  std::size_t pinned = 0;
  for (const std::uint32_t index : allocations) {
    const HostCall& call = program.calls[index];
    bytes += program.trace.arrays[call.target.array].size;
    if (call.target.kind == MemoryKind::pinned) ++pinned;
    if (names.size() == most_lines || std::ranges::count(finding.places, call.place) != 0) continue;
    finding.places.push_back(call.place);
    names.emplace_back(program.name(call.target.array));
  }
  if (names.size() < allocations.size()) names.push_back(msg::more(allocations.size() - names.size()));
  finding.describe(msg::leak(names, bytes, allocations.size()),
                   msg::leak_fix(pinned == allocations.size(), pinned > 0));
  findings.push_back(std::move(finding));
}

}  // namespace warpwalk::findings
