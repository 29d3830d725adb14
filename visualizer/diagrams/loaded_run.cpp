#include "visualizer/diagrams/loaded_run.hpp"

#include <algorithm>

#include "kernels/base/error.hpp"
#include "messages/files.hpp"

namespace warpwalk::diagrams {

std::shared_ptr<const LoadedRun> load_run(std::shared_ptr<const Trace> trace, std::uint64_t block,
                                          const std::function<bool()>& abandoned,
                                          std::optional<findings::Report> report) {
  if (trace->launches.empty() && !trace->host) throw InputError(msg::nothing_to_step_through());
  if (abandoned()) return nullptr;
  auto run = std::make_shared<LoadedRun>(std::move(trace));
  const replay::Replay& replay = run->replay;
  if (abandoned()) return nullptr;
  replay.memory().prepare();
  std::uint64_t most_blocks = 1;
  for (std::uint32_t launch = 0; launch < replay.trace().launches.size(); ++launch) {
    if (abandoned()) return nullptr;
    run->summaries.emplace_back(replay, launch);
    run->work.push_back(find_work_split(replay, launch));
    run->skipped.push_back(find_skipped(replay, launch));
    run->warp_indexes.emplace_back(replay, launch);
    most_blocks = std::max(most_blocks, replay.launch(launch).config.grid.count());
  }
  run->marks = find_marks(replay);
  run->outline = outline_of(replay.trace());
  run->output = output_of(replay.trace());
  if (report && !report->flow && !replay.follows_conflicts() &&
      findings::is_worth_keeping_flow(replay.trace())) {
    // A report that came from another process has none.
    replay::Flow flow = build_flow(replay);
    if (flow.complete) report->flow = std::make_shared<const replay::Flow>(std::move(flow));
  }
  run->report = report ? std::move(*report) : findings::analyse(replay, {.abandoned = abandoned});
  if (abandoned()) return nullptr;
  run->forest_block = std::min(block, most_blocks - 1);
  run->forest = std::make_shared<const replay::Forest>(find_trees(replay, run->forest_block));
  return run;
}

}  // namespace warpwalk::diagrams
