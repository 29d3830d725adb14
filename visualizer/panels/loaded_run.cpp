#include "visualizer/panels/loaded_run.hpp"

#include <algorithm>

#include "kernels/base/error.hpp"

namespace warpwalk {
namespace {

// The skipped access itself, or else the thread's last visit to the line.
std::uint32_t step_of(const LoadedRun& run, const Finding& finding) {
  for (const auto& [step, access] : run.skipped.at(finding.launch)) {
    if (access.site == finding.site && access.thread == ThreadId{finding.block, finding.thread}) return step;
  }
  const Replay& replay = run.replay;
  for (std::uint32_t step = replay.end_step(finding.launch); step > replay.start_step(finding.launch);
       --step) {
    if (replay.steps()[step].place == finding.places.front() &&
        has_lane(replay.lanes_in(step, finding.block, finding.thread / warp_size),
                 finding.thread % warp_size)) {
      return step;
    }
  }
  return replay.end_step(finding.launch);
}

}  // namespace

std::shared_ptr<const LoadedRun> load_run(std::shared_ptr<const Trace> trace, std::uint64_t block,
                                          const std::function<bool()>& abandoned) {
  if (trace->launches.empty())
    throw InputError("this trace holds no launch, so there is nothing to step through");
  if (abandoned()) return nullptr;
  auto run = std::make_shared<LoadedRun>(std::move(trace));
  const Replay& replay = run->replay;
  if (abandoned()) return nullptr;
  replay.memory().prepare();
  std::uint64_t most_blocks = 1;
  for (std::uint32_t launch = 0; launch < replay.trace().launches.size(); ++launch) {
    if (abandoned()) return nullptr;
    run->work.push_back(find_work(replay, launch));
    run->skipped.push_back(find_skipped(replay, launch));
    most_blocks = std::max(most_blocks, replay.launch(launch).config.grid.count());
  }
  run->marks = find_marks(replay);
  run->output = output_of(replay.trace());
  run->findings = findings_of(replay.trace());
  for (const Finding& finding : run->findings) run->finding_steps.push_back(step_of(*run, finding));
  if (abandoned()) return nullptr;
  run->forest_block = std::min(block, most_blocks - 1);
  run->forest = std::make_shared<const Forest>(find_trees(replay, run->forest_block));
  return run;
}

}  // namespace warpwalk
