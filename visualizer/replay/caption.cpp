#include "visualizer/replay/caption.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "visualizer/replay/order.hpp"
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

using Threads = std::vector<std::uint32_t>;

// "Threads 0 and 1 run", "Thread 3 runs", "All 8 threads run".
std::string who_does(const Threads& threads, std::uint64_t all, const char* verb, const char* singular) {
  if (threads.size() == 1) return fmt::format("Thread {} {}", threads.front(), singular);
  if (threads.size() == all)
    return all == 2 ? fmt::format("Both threads {}", verb) : fmt::format("All {} threads {}", all, verb);
  const std::string list = number_list(threads);
  if (list.empty()) return fmt::format("{} of the {} threads {}", threads.size(), all, verb);
  return fmt::format("Threads {} {}", list, verb);
}

std::string who_else_does(const Threads& threads, std::uint64_t all, const char* verb, const char* singular) {
  Threads others;
  for (std::uint32_t thread = 0; thread < all; ++thread) {
    if (!std::ranges::binary_search(threads, thread)) others.push_back(thread);
  }
  if (others.empty()) return "";
  if (number_list(others).empty()) return fmt::format(" The others {}.", verb);
  return fmt::format(" {}.", who_does(others, all, verb, singular));
}

// The block's threads that take part in those of a step's beats that `counts`.
template <typename Counts>
Threads threads_in(const Order& order, const Step& step, WarpRange warps, Counts counts) {
  std::vector<LaneMask> lanes(warps.end - warps.first);
  for (std::uint32_t beat = step.first_beat; beat < step.end_beat; ++beat) {
    if (!counts(order.site(beat))) continue;
    for (const Piece& piece : order.pieces(beat, warps)) lanes[piece.warp - warps.first] |= piece.lanes;
  }
  Threads threads;
  for (std::uint32_t warp = 0; warp < lanes.size(); ++warp) {
    for_each_lane(lanes[warp], [&](std::uint32_t lane) { threads.push_back((warp * warp_size) + lane); });
  }
  return threads;
}

bool any_site(const Site& /*site*/) { return true; }

bool writes(const Site& site) {
  return site.kind == SiteKind::atomic || (site.kind == SiteKind::store && !site.in_library);
}

// Where a condition parts the threads, says who gets past it.
std::string parting(const Replay& replay, std::uint32_t step, WarpRange warps, const Threads& active,
                    const Threads& writers) {
  const Step& here = replay.steps()[step];
  const Step& next = replay.steps()[step + 1];
  const Order& order = replay.order(here.launch);
  const std::uint64_t all = replay.launch(here.launch).config.block.count();
  if (!writers.empty() && writers != active)
    return fmt::format(" {} to memory.", who_does(writers, all, "write", "writes"));
  if (order.site(here.end_beat - 1).kind != SiteKind::branch || next.kind != StepKind::line ||
      next.place == here.place)
    return "";
  const Threads onward = threads_in(order, next, warps, any_site);
  if (onward.empty() || onward == active || !std::ranges::includes(active, onward)) return "";
  return fmt::format(" {} on to line {}.", who_does(onward, all, "go", "goes"), next.place.line);
}

}  // namespace

Caption caption_of(const Replay& replay, std::uint32_t step, std::uint64_t block, std::size_t most_threads) {
  const Step& here = replay.steps().at(step);
  if (here.kind == StepKind::start || here.kind == StepKind::end) return {launch_summary(replay, here)};
  const Order& order = replay.order(here.launch);
  const std::optional<WarpRange> warps = order.warps_of(block);
  if (!warps) return {fmt::format("Block {} was not recorded.", block)};

  const std::uint64_t all = replay.launch(here.launch).config.block.count();
  const Threads active = threads_in(order, here, *warps, any_site);
  if (active.empty())
    return {fmt::format("Other blocks run line {}. Block {} takes no part.", here.place.line, block)};
  if (here.kind == StepKind::barrier) {
    return {fmt::format("{} the barrier on line {}.{}", who_does(active, all, "meet at", "passes"),
                        here.place.line, who_else_does(active, all, "are not there", "is not there"))};
  }

  const Threads writers = threads_in(order, here, *warps, writes);
  const std::string parted = parting(replay, step, *warps, active, writers);
  Caption caption{fmt::format("{} line {}.{}", who_does(active, all, "run", "runs"), here.place.line,
                              parted.empty() ? who_else_does(active, all, "do not", "does not") : parted)};
  // Threads on one line mostly do alike, so a line that shows nothing for a warp's worth is given up.
  const Threads& told = writers.empty() ? active : writers;
  for (std::size_t k = 0; k < std::min(told.size(), most_threads + warp_size); ++k) {
    if (caption.threads.size() == most_threads) break;
    const ThreadId thread{block, told[k]};
    const std::string story = thread_story(replay, step, thread);
    if (!story.empty()) caption.threads.push_back({thread, fmt::format("t{}: {}", thread.thread, story)});
  }
  return caption;
}

}  // namespace warpwalk
