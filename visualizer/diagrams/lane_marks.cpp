#include "visualizer/diagrams/lane_marks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/base/words.hpp"
#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/diagrams/view_parts.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::diagrams {
namespace {

// By LaneMark.
constexpr auto mark_names =
    std::to_array<std::string_view>({"runs", "masked off", "waits", "diverges", "barrier", "shuffle",
                                     "votes yes", "votes no", "ends", "stopped", "share that runs"});

std::string running_description(const WarpStep& step, std::uint32_t lane, std::uint32_t first_thread) {
  std::vector<std::string> sources;
  for (const Shuffle& shuffle : step.shuffles) {
    if (!has_lane(shuffle.lanes, lane)) continue;
    const std::uint32_t source = shuffle.sources.at(lane);
    sources.push_back(source == lane ? "itself" : fmt::format("t{}", first_thread + source));
  }
  if (!sources.empty()) return "takes a value from " + words::listed(sources);
  if (has_lane(step.voting, lane)) {
    if (!step.yes_or_no) return "takes part in a warp vote";
    return fmt::format("votes {}; {} of {} vote yes", has_lane(step.voting_yes, lane) ? "yes" : "no",
                       std::popcount(step.voting_yes), std::popcount(step.voting));
  }
  if (has_lane(step.at_barrier, lane)) return "passes the barrier";
  if (!has_lane(step.one_way | step.other_way, lane)) return "runs this line";
  const bool one = has_lane(step.one_way, lane);
  return fmt::format("diverges: {} this way, {} the other",
                     replay::count_of(std::popcount(one ? step.one_way : step.other_way), "lane"),
                     std::popcount(one ? step.other_way : step.one_way));
}

}  // namespace

LaneMark mark_of(const WarpStep& step, std::uint32_t lane) {
  if (has_lane(step.voting, lane) && step.yes_or_no)
    return has_lane(step.voting_yes, lane) ? LaneMark::votes_yes : LaneMark::votes_no;
  if (has_lane(step.one_way | step.other_way, lane)) return LaneMark::diverges;
  if (has_lane(step.running, lane)) return LaneMark::runs;
  if (has_lane(step.waiting, lane)) return LaneMark::waits;
  return has_lane(step.going_on, lane) && step.running != 0 ? LaneMark::masked : LaneMark::none;
}

std::string lane_description(const WarpStep& step, std::uint32_t lane, std::uint32_t first_thread) {
  if (has_lane(step.running, lane)) {
    std::string description = running_description(step, lane, first_thread);
    if (has_lane(step.going_on, lane)) return description;
    return description + (has_lane(step.cut_short, lane) ? ", and its record stops here" : ", and ends");
  }
  if (has_lane(step.waiting, lane)) return "waits for the others";
  if (!has_lane(step.going_on, lane)) return "has ended";
  return step.running != 0 ? "is masked off while its warp runs this line"
                           : "skips this line with its whole warp";
}

void add_lane_mark(Drawing& drawing, const Theme& theme, Rect rect, LaneMark mark, Colour colour) {
  const Point middle = rect.centre();
  const Point left{rect.x, middle.y};
  const Point right{rect.right(), middle.y};
  const float thin = rect.width < 8 ? 1 : 1.5F;
  switch (mark) {
    case LaneMark::runs: drawing.add(Box{rect, colour, {}, rect.width / 2}); break;
    case LaneMark::masked:
      drawing.add(Circle{middle, std::min(rect.width * 0.36F, 5.5F), theme.panel, {colour, thin}});
      break;
    case LaneMark::waits: drawing.add(Box{rect.inset(0.5F, 1), theme.tint(colour), {colour, thin}, 1}); break;
    case LaneMark::diverges:
      // The halves overlap, or smoothing would leave a seam.
      drawing.add(
          Triangle{{middle.x, rect.y - 1}, {right.x, right.y + 0.5F}, {left.x, left.y + 0.5F}, colour});
      drawing.add(Triangle{
          {left.x, left.y - 0.5F}, {right.x, right.y - 0.5F}, {middle.x, rect.bottom() + 1}, colour});
      break;
    case LaneMark::barrier: drawing.add(Line{left, right, {colour, 3}}); break;
    case LaneMark::shuffle:
      drawing.add(Line{left, middle, {colour, 1.5F}});
      add_arrowhead(drawing, left, right, 7, colour);
      break;
    case LaneMark::votes_yes:
    case LaneMark::votes_no: {
      // A tick, or a dash.
      const auto at = [&](float x, float y) {
        return Point{rect.x + (rect.width * x), middle.y + (rect.height * y)};
      };
      const float rise = mark == LaneMark::votes_yes ? 0.25F : 0;
      const Stroke ink{theme.ink_on(colour), thin + 0.5F};
      drawing.add(Box{rect, colour, {}, 2});
      drawing.add(Line{at(0.2F, 0), at(0.42F, rise), ink});
      drawing.add(Line{at(0.42F, rise), at(0.8F, -rise), ink});
      break;
    }
    case LaneMark::ends:
      drawing.add(Line{middle, rect.bottom_centre(), {colour, thin}});
      drawing.add(Line{{rect.x, rect.bottom()}, {rect.right(), rect.bottom()}, {colour, 2.5F}});
      break;
    case LaneMark::stopped:
      drawing.add(Line{{rect.x, rect.y}, {rect.right(), rect.bottom()}, {theme.error, 2}});
      drawing.add(Line{{rect.right(), rect.y}, {rect.x, rect.bottom()}, {theme.error, 2}});
      break;
    case LaneMark::some_run: drawing.add(Box{rect, colour}); break;
    case LaneMark::none: break;
  }
}

void add_lane_legend(Drawing& drawing, const Style& style, Rect room, const LaneMarks& used) {
  constexpr float sample = 16;
  float needed = 0;
  for (std::size_t k = 0; k < mark_names.size(); ++k)
    needed += used[k] ? sample + style.fonts.width(mark_names.at(k), font::note) : 0;
  const float gap = std::clamp((room.width - needed) / std::max<std::size_t>(used.count(), 1), 5.0F, 18.0F);
  for (std::size_t k = 0; k < mark_names.size(); ++k) {
    if (!used[k]) continue;
    const std::optional<Rect> place =
        add_legend_entry(drawing, style, room, mark_names.at(k), sample - 5, gap);
    if (!place) return;
    add_lane_mark(drawing, style.theme, {place->x, place->centre().y - 6, 12, 12}, static_cast<LaneMark>(k),
                  style.theme.muted);
  }
}

}  // namespace warpwalk::diagrams
