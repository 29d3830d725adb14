// What every view of a replay is given. A view is a function `Drawing draw_NAME(const ViewInput&, ...)`,
// where the rest is any slow analysis that it needs. It keeps nothing between calls, and stays inside its
// frame by folding or paging.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "visualizer/diagrams/drawing.hpp"
#include "visualizer/diagrams/style.hpp"
#include "visualizer/findings/finding.hpp"

namespace warpwalk::diagrams {

using findings::Finding;
using replay::CellRef;

struct Selection {
  std::uint64_t block = 0;              // In the grid of the current step's launch.
  std::optional<std::uint32_t> thread;  // In that block.
  // Pages that the user turned to, by a key of the view's choosing. Without one, a view shows the page where
  // the step happens.
  std::map<std::string, std::uint64_t> pages;
  // What the user zoomed to, by ZoomArea::key. Without one, a view chooses.
  std::map<std::string, Extent> zooms;
  std::optional<CellRef> cell;  // To keep in sight.
  // A whole program's call, which the source and the caption show in the step's place. One past the last
  // stands for the program's end.
  std::optional<std::uint32_t> call;

  bool operator==(const Selection&) const = default;
};

struct ViewInput {
  const replay::Replay& replay;
  std::uint32_t step = 0;  // 0 too for a program with no launch, which has no steps.
  Size frame;              // Margins are the caller's. At least `least_frame`.
  const Selection& selection;
  const Style& style;
  std::span<const Finding> findings;  // Folding must not hide their threads and cells.

  // Of the step.
  [[nodiscard]] std::uint32_t launch_index() const { return replay.steps().at(step).launch; }
  [[nodiscard]] const Launch& launch() const { return replay.launch(launch_index()); }
};

constexpr Size least_frame{440, 280};

// The thread of the selected block to keep in sight: the selected one, or else the first that takes the step.
std::uint32_t focus_thread(const ViewInput& input);

// As Selection::call. Line 0 if it has none in the user's source.
Place place_of_call(const Trace& trace, std::uint32_t call);

// A line that was clicked in the Speed or Code view, which is lit in place of the step's. It is kept as a
// page of the selection, so it goes when the step moves.
struct LitLine {
  Place place;
  std::uint32_t origin = 0;  // Where it was clicked, for the view's own use. Below 2^24.
};

constexpr const char* lit_line_key = "lit line";
PageTurn turn_to_light(const LitLine& line);
std::optional<LitLine> lit_line(const Selection& selection);

// That line, or else the line of the selected call, or else of the step.
Place place_in_focus(const replay::Replay& replay, std::uint32_t step, const Selection& selection);

}  // namespace warpwalk::diagrams
