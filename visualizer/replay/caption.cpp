#include "visualizer/replay/caption.hpp"

#include <fmt/format.h>

#include "visualizer/replay/thread_story.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk {
namespace {

std::string launch_summary(const Replay& replay, const Step& step) {
  const Launch& launch = replay.launch(step.launch);
  const std::string& name = replay.kernel(step.launch).name;
  if (step.kind == StepKind::start) {
    return fmt::format("{} starts with {} of {}.", name, count_of(launch.config.grid.count(), "block"),
                       count_of(launch.config.block.count(), "thread"));
  }
  return launch.stopped ? fmt::format("{} was stopped before it could finish.", name)
                        : fmt::format("{} has finished.", name);
}

// "Threads 0 and 1 run", "Thread 3 runs", "All 8 threads run".
std::string who_does(const std::vector<std::uint32_t>& threads, std::uint64_t all, const char* verb,
                     const char* singular) {
  if (threads.size() == 1) return fmt::format("Thread {} {}", threads.front(), singular);
  if (threads.size() == all)
    return fmt::format("{} threads {}", all == 2 ? "Both" : fmt::format("All {}", all), verb);
  const std::string list = number_list(threads);
  if (list.empty()) return fmt::format("{} of {} threads {}", threads.size(), all, verb);
  return fmt::format("Threads {} {}", list, verb);
}

}  // namespace

Caption caption_of(const Replay& replay, std::uint32_t step, std::uint64_t block, std::size_t most_threads) {
  const Step& here = replay.steps().at(step);
  if (here.kind == StepKind::start || here.kind == StepKind::end) return {launch_summary(replay, here)};
  if (!replay.is_recorded(here.launch, block)) return {fmt::format("Block {} was not recorded.", block)};

  const LaunchConfig& config = replay.launch(here.launch).config;
  const std::uint64_t all = config.block.count();
  std::vector<std::uint32_t> active;
  std::vector<std::uint32_t> others;
  LaneMask lanes = 0;
  for (std::uint32_t thread = 0; thread < all; ++thread) {
    if (thread % warp_size == 0) lanes = replay.lanes_in(step, block, thread / warp_size);
    (has_lane(lanes, thread % warp_size) ? active : others).push_back(thread);
  }
  if (active.empty())
    return {fmt::format("Other blocks run line {}. Block {} takes no part.", here.place.line, block)};

  Caption caption;
  if (here.kind == StepKind::barrier) {
    caption.summary = fmt::format("{} the barrier on line {}.", who_does(active, all, "meet at", "passes"),
                                  here.place.line);
    if (!others.empty())
      caption.summary += fmt::format(" {} there.", who_does(others, all, "are not", "is not"));
    return caption;
  }
  caption.summary = fmt::format("{} line {}.", who_does(active, all, "run", "runs"), here.place.line);
  if (!others.empty()) caption.summary += fmt::format(" {}.", who_does(others, all, "do not", "does not"));

  // Threads on one line mostly do alike, so a line that shows nothing for a warp's worth is given up.
  for (std::size_t k = 0; k < active.size() && k < most_threads + warp_size; ++k) {
    if (caption.threads.size() == most_threads) break;
    const ThreadId thread{block, active[k]};
    const std::string story = thread_story(replay, step, thread);
    if (!story.empty()) caption.threads.push_back({thread, fmt::format("t{}: {}", thread.thread, story)});
  }
  return caption;
}

}  // namespace warpwalk
