#include <fmt/format.h>

#include <csignal>

#include "visualizer/findings/host_findings.hpp"

namespace warpwalk {
namespace {

// The last copy, if it writes more than a pointer's size at the address of a plain name; otherwise no_index.
std::uint32_t copy_onto_variable(const HostScene& scene) {
  for (std::uint32_t index = scene.call_count(); index-- > 0;) {
    const HostCall& call = scene.calls[index];
    if (call.kind != HostCallKind::copy) continue;
    const std::vector<std::string> arguments = call_arguments(scene.trace, call.place, "Memcpy");
    const bool is_suspect = call.target.kind == MemoryKind::pageable && call.target.size > sizeof(Address) &&
                            !arguments.empty() && arguments[0].starts_with('&') &&
                            !arguments[0].ends_with(']');
    return is_suspect ? index : no_index;
  }
  return no_index;
}

}  // namespace

void find_crash(const HostScene& scene, Findings& findings) {
  const Ending& ending = scene.ending;
  if (ending.kind != EndingKind::crashed) return;
  Finding finding{.kind = FindingKind::crash,
                  .places = {ending.place},
                  .array = scene.label(ending.array),
                  .count = 1,
                  .launch = no_index,
                  .step = no_index};
  const std::string signal = signal_text(ending.code);
  if (ending.array == no_index) {
    finding.message =
        fmt::format("The host's code crashes{}, with {}.", ending.place.line == 0 ? "" : " here", signal);
    finding.cure =
        ending.code == SIGABRT
            ? "Its output may say why: a failed assert, an uncaught exception or a damaged heap."
            : "Check the host's own pointers, indexes and divisors. A large array belongs on the heap.";
    if (const std::uint32_t copy = copy_onto_variable(scene); copy != no_index) {
      if (ending.place.line == 0) finding.places.clear();
      finding.add_place(scene.calls[copy].place);
      finding.cure = fmt::format(
          "The copy on {} writes {} over a variable. If that is a pointer or a vector, give the pointer "
          "itself or .data(), with no &.",
          scene.line(copy), bytes_text(scene.calls[copy].target.size));
    }
  } else if (const std::uint32_t freed = scene.free_of(ending.array, scene.call_count()); freed != no_index) {
    finding.add_place(scene.calls[freed].place);
    finding.message = fmt::format("The host touches {}, which was freed on {}, and crashes with {}.",
                                  scene.name(ending.array), scene.line(freed), signal);
    finding.cure = "Free it only after its last use.";
  } else {
    finding.message = fmt::format("The host touches {}, which is the device's memory, and crashes with {}.",
                                  scene.name(ending.array), signal);
    finding.cure =
        "Copy to and from it with cudaMemcpy and free it with cudaFree, or allocate it with "
        "cudaMallocManaged.";
  }
  findings.push_back(std::move(finding));
}

}  // namespace warpwalk
