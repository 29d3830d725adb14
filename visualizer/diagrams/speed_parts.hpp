// The parts of the Speed view, each in a file of its own. Each fills the room that it is given.
#pragma once

#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/diagrams/estimate_words.hpp"
#include "visualizer/diagrams/views.hpp"

namespace warpwalk::diagrams {

struct SpeedInput {
  const ViewInput& view;
  const ViewSources& sources;
  EstimateChoice choice;
  bool is_large = false;  // One part has a roomy frame to itself.

  [[nodiscard]] Font heading_font() const { return is_large ? Font{Face::bold, 18} : font::heading; }
  [[nodiscard]] Font label_font() const { return is_large ? Font{Face::regular, 17} : font::label; }
  [[nodiscard]] Font note_font() const { return is_large ? font::label : font::note; }
};

// Takes its row off `room`, and returns what the title leaves of it.
Rect add_part_heading(Drawing& drawing, const SpeedInput& input, Rect& room, std::string_view title,
                      std::string tooltip);

void add_busy_units(Drawing& drawing, const SpeedInput& input, Rect room);
void add_packed_blocks(Drawing& drawing, const SpeedInput& input, Rect room);
void add_roofline(Drawing& drawing, const SpeedInput& input, Rect room);
void add_scheduler(Drawing& drawing, const SpeedInput& input, Rect room);
void add_costliest_lines(Drawing& drawing, const SpeedInput& input, Rect room);

Colour warp_state_colour(const Theme& theme, results::WarpState state);
// For a legend, and to follow "warp 3" in a sentence.
std::string_view warp_state_name(results::WarpState state);
std::string_view warp_state_verb(results::WarpState state);

}  // namespace warpwalk::diagrams
