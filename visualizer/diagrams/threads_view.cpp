#include "visualizer/diagrams/threads_view.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/replay/names.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::diagrams {
namespace {

void add_threads_heading(Drawing& drawing, const ViewInput& input, Rect room) {
  const Style& style = input.style;
  const std::uint32_t launch = input.launch_index();
  const LaunchConfig& config = input.replay.launch(launch).config;
  const std::string heading =
      fmt::format("Grid of {} block{} of {} thread{}", replay::shape_text(config.grid),
                  config.grid.count() > 1 ? "s" : "", replay::shape_text(config.block),
                  config.block.count() > 1 ? "s" : "");
  room.cut_left(add_label(drawing, style, room, heading, font::heading, style.theme.text) + 16);

  const std::size_t launches = input.replay.trace().launches.size();
  std::string note = replay::count_of(config.grid.count() * config.block.count(), "thread") + " in all";
  if (launches > 1)
    note = fmt::format("launch {} of {}: `{}`", launch + 1, launches, input.replay.kernel(launch).name);
  add_label(drawing, style, room, note, font::label, style.theme.muted, Align::right);
}

}  // namespace

Drawing draw_threads(const ViewInput& input, const replay::LaunchSummary& summary,
                     const std::optional<replay::WorkSplit>& work) {
  Drawing drawing{input.frame};
  Rect room{0, 0, input.frame.width, input.frame.height};
  add_threads_heading(drawing, input, room.cut_top(26));
  room.cut_top(4);

  Rect grid = room;
  if (work) grid.height -= std::min(iterations_height(input, *work), room.height * 0.5F);
  room.cut_top(add_grid(drawing, input, summary, grid) + 8);
  if (work) add_iterations(drawing, input, *work, summary.shape(work->region), room);
  return drawing;
}

}  // namespace warpwalk::diagrams
