// The step in words and real values, under the diagram.
#pragma once

#include "visualizer/diagrams/view.hpp"
#include "visualizer/replay/caption.hpp"

namespace warpwalk::diagrams {

// The same at every step, so that the diagram above it keeps still.
constexpr float caption_height = 104;
constexpr float low_caption_height = 58;  // For the sentence alone, or one line of it and one of examples.

// Of the selected call, or else of the step.
replay::Caption caption_in_focus(const ViewInput& input, std::size_t most_threads);

Drawing draw_caption(const ViewInput& input);

}  // namespace warpwalk::diagrams
