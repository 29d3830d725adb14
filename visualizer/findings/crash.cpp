#include <fmt/format.h>

#include <csignal>

#include "visualizer/findings/host_findings.hpp"

namespace warpwalk {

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
