// The frame around a view's picture: its heading, its choice of warp, and the run's findings.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "visualizer/diagrams/severity_colour.hpp"
#include "visualizer/diagrams/view.hpp"

namespace warpwalk::diagrams {

// Each of these takes what it needs off `room`.

// Where both do not fit, the note may take up to half of the width.
void add_view_heading(Drawing& drawing, const Style& style, Rect& room, std::string_view title,
                      std::string_view note, Colour note_colour);

// The zoom of the Warps view, and the page that the warp buttons turn.
constexpr const char* lanes_key = "lanes";

// A thread of the warp to show: the one that the user turned to, or else the thread in focus.
std::uint32_t lane_in_focus(const ViewInput& input);

// A button for each warp of the selected block, with [first, end) lit. Nothing for a block of one warp.
void add_warp_buttons(Drawing& drawing, const ViewInput& input, Rect& room, std::uint32_t first,
                      std::uint32_t end);

// A line at the bottom that leads to each finding, so that none is lost on another page. Nothing if there are
// none.
void add_finding_links(Drawing& drawing, const ViewInput& input, Rect& room);

constexpr float finding_mark_size = 11;
void add_finding_mark(Drawing& drawing, const Theme& theme, Point centre, const Finding& finding);

// The head of an arrow that comes from the direction of `from`.
void add_arrowhead(Drawing& drawing, Point from, Point tip, float length, Colour colour);

// What the user zoomed to, kept within the area's row; or else `area.shown`.
Extent zoomed_extent(const Selection& selection, const ZoomArea& area);

// The least power of two of things, each `pitch` wide, that spans `width`.
std::uint32_t things_spanning(float width, float pitch);

// Why the selected block has no steps to show. Empty if it has.
std::string unrecorded_text(const ViewInput& input);

}  // namespace warpwalk::diagrams
