// A run as an animated GIF, in which values travel as each step is taken.
#pragma once

#include "visualizer/export/slides.hpp"

namespace warpwalk {

// From the first step to `last`. Of no use if it was abandoned.
Exported animation_file(const Slides& slides, std::uint32_t last, Size pixels);

}  // namespace warpwalk
