#include "visualizer/diagrams/loaded_run.hpp"

#include <algorithm>

#include "kernels/base/error.hpp"

namespace warpwalk {

std::shared_ptr<const LoadedRun> load_run(std::shared_ptr<const Trace> trace, std::uint64_t block,
                                          const std::function<bool()>& abandoned) {
  if (trace->launches.empty() && !trace->host)
    throw InputError("this trace holds no launch, so there is nothing to step through");
  if (abandoned()) return nullptr;
  auto run = std::make_shared<LoadedRun>(std::move(trace));
  const Replay& replay = run->replay;
  if (abandoned()) return nullptr;
  replay.memory().prepare();
  std::uint64_t most_blocks = 1;
  for (std::uint32_t launch = 0; launch < replay.trace().launches.size(); ++launch) {
    if (abandoned()) return nullptr;
    run->digests.emplace_back(replay, launch);
    run->work.push_back(find_work(replay, launch));
    run->skipped.push_back(find_skipped(replay, launch));
    run->warp_indexes.emplace_back(replay, launch);
    most_blocks = std::max(most_blocks, replay.launch(launch).config.grid.count());
  }
  run->marks = find_marks(replay);
  run->outline = outline_of(replay.trace());
  run->output = output_of(replay.trace());
  run->report = analyse(replay, {.abandoned = abandoned});
  if (abandoned()) return nullptr;
  run->forest_block = std::min(block, most_blocks - 1);
  run->forest = std::make_shared<const Forest>(find_trees(replay, run->forest_block));
  return run;
}

}  // namespace warpwalk
