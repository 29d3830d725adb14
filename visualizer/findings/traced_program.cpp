#include "visualizer/findings/traced_program.hpp"

#include "messages/findings.hpp"
#include "visualizer/replay/host_calls.hpp"

namespace warpwalk::findings {

Message TracedProgram::name(const HostCall& call) const {
  return call.kind == HostCallKind::launch ? msg::code(call.text) : spelled(call.function);
}

std::string TracedProgram::label(std::uint32_t array) const {
  if (array == no_index) return "";
  return trace.arrays.at(array).name.empty() ? replay::host_name(trace, array) : trace.arrays[array].name;
}

std::uint32_t TracedProgram::free_of(std::uint32_t array, std::uint32_t end) const {
  const std::uint32_t allocation = replay::allocation_of(trace, array, end);
  for (std::uint32_t index = allocation; index < end; ++index) {
    const HostCall& call = calls[index];
    const bool frees = call.kind == HostCallKind::free && call.target.array == array;
    if ((frees || call.kind == HostCallKind::reset) && was_made(call)) return index;
  }
  return no_index;
}

Finding TracedProgram::finding_at(FindingKind kind, std::uint32_t call, std::uint32_t array) const {
  const std::uint32_t launch = calls.at(call).launch;
  return {.kind = kind,
          .places = {calls[call].place},
          .array = label(array),
          .count = 1,
          .launch = launch,
          .step = launch == no_index ? no_index : replay.start_step(launch),
          .calls = {call}};
}

void TracedProgram::add_call(Finding& finding, std::uint32_t call) const {
  if (call == no_index) return;
  if (calls.at(call).place.line != 0) finding.add_place(calls[call].place);
  finding.calls.push_back(call);
}

void TracedProgram::mark_elements(Finding& finding, const MemoryRange& range, std::uint32_t call) const {
  const Array& array = trace.arrays.at(range.array);
  if (array.name.empty()) return;
  if (!finding.has_step() && call != no_index && calls.at(call).launch != no_index) {
    finding.launch = calls[call].launch;
    finding.step = replay.end_step(finding.launch);
  }
  const std::uint32_t size = array.element.size;
  for (std::uint64_t row = 0; row < std::min<std::uint64_t>(range.rows, most_marked_cells); ++row) {
    const std::uint64_t first = range.offset + (row * range.pitch);
    for (std::uint64_t at = first - (first % size);
         at < std::min(first + range.size, array.size) && finding.cells.size() < most_marked_cells;
         at += size)
      finding.mark({address_in(first_device_region + range.array, static_cast<std::int64_t>(at)), size});
  }
}

void count_repeat(Finding& finding, std::uint32_t call) {
  constexpr std::size_t most_calls = 256;
  ++finding.count;
  if (finding.calls.size() < most_calls) finding.calls.push_back(call);
}

bool is_kernels(const Finding& finding, FindingKind kind, std::uint32_t array) {
  return finding.kind == kind && finding.calls.empty() && !finding.cells.empty() && array != no_index &&
         region_of(finding.cells[0].address) == first_device_region + array;
}

}  // namespace warpwalk::findings
