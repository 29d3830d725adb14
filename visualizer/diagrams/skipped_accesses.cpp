#include "visualizer/diagrams/skipped_accesses.hpp"

#include <algorithm>
#include <set>

namespace warpwalk::diagrams {
namespace {

constexpr std::uint64_t most_of_one_fault = 64;

void add_skipped(const replay::Replay& replay, std::uint32_t launch, const Fault& fault, std::uint64_t block,
                 std::vector<SkippedAccess>& found) {
  const Place place = replay.kernel(launch).sites.at(fault.site).place;
  std::uint64_t wanted = std::min(fault.count, most_of_one_fault);
  for (std::uint32_t step = replay.start_step(launch); step < replay.end_step(launch); ++step) {
    if (replay.steps()[step].place != place) continue;
    for (const replay::Access& access : replay.memory().accesses(step, block)) {
      if (!access.skipped || access.site != fault.site) continue;
      found.push_back({step, access});
      if (--wanted == 0) return;
    }
  }
}

}  // namespace

std::vector<SkippedAccess> find_skipped(const replay::Replay& replay, std::uint32_t launch) {
  std::vector<SkippedAccess> found;
  const Launch& run = replay.launch(launch);
  for (const Fault& fault : run.faults) {
    if (fault.kind != FaultKind::out_of_bounds && fault.kind != FaultKind::misaligned) continue;
    for (const std::uint64_t block : std::set{fault.block, run.config.grid.count() - 1}) {
      if (replay.is_recorded(launch, block)) add_skipped(replay, launch, fault, block, found);
    }
  }
  std::ranges::stable_sort(found, {}, &SkippedAccess::step);
  return found;
}

}  // namespace warpwalk::diagrams
