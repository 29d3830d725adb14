#include <algorithm>
#include <csignal>

#include "messages/programs.hpp"
#include "visualizer/findings/host_findings.hpp"

namespace warpwalk::findings {
namespace {

// The last copy, if it writes over a pointer instead of where that points; otherwise no_index.
std::uint32_t copy_onto_variable(const TracedProgram& program) {
  for (std::uint32_t index = program.call_count(); index-- > 0;) {
    const HostCall& call = program.calls[index];
    if (call.kind == HostCallKind::copy) return call.overwrites_pointer ? index : no_index;
  }
  return no_index;
}

}  // namespace

void find_crash(const TracedProgram& program, Findings& findings) {
  const Ending& ending = program.ending;
  if (ending.kind != EndingKind::crashed) return;
  // An overrun that goes on for long enough ends in a crash, and has its own finding.
  const auto overruns_it = [&](const HostCall& call) {
    return call.target.array == ending.array && replay::is_host_overrun(program.trace, call);
  };
  if (std::ranges::any_of(program.calls, overruns_it) &&
      program.free_of(ending.array, program.call_count()) == no_index)
    return;
  Finding finding{.kind = FindingKind::crash,
                  .places = {ending.place},
                  .array = program.label(ending.array),
                  .count = 1,
                  .launch = no_index,
                  .step = no_index};
  const std::string signal = replay::signal_text(ending.code);
  if (ending.array == no_index) {
    finding.describe(msg::crash(ending.place.line != 0, signal),
                     ending.code == SIGABRT ? msg::abort_fix() : msg::crash_fix());
    if (const std::uint32_t copy = copy_onto_variable(program); copy != no_index) {
      if (program.calls[copy].misuse == Misuse::overrun) return;  // The copy has the finding.
      if (ending.place.line == 0) finding.places.clear();
      finding.add_place(program.calls[copy].place);
      finding.fix = msg::copy_onto_variable_fix(program.line(copy), program.calls[copy].target.size);
    }
  } else if (const std::uint32_t freed = program.free_of(ending.array, program.call_count());
             freed != no_index) {
    finding.add_place(program.calls[freed].place);
    finding.describe(msg::crash_after_free(program.name(ending.array), program.line(freed), signal),
                     msg::use_after_free_fix());
  } else if (std::ranges::any_of(program.calls, [&](const HostCall& call) {
               return call.target.array == ending.array && call.target.kind != MemoryKind::device;
             })) {
    finding.describe(msg::crash_outside(program.name(ending.array), signal), msg::crash_outside_fix());
  } else {
    finding.describe(msg::crash_on_device_memory(program.name(ending.array), signal),
                     msg::crash_on_device_memory_fix());
  }
  findings.push_back(std::move(finding));
}

}  // namespace warpwalk::findings
