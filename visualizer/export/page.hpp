// A run as one HTML file that needs nothing else. page.js says what it expects of the markup.
#pragma once

#include "visualizer/export/slides.hpp"

namespace warpwalk {

// `frame` is the diagram's size on a wide screen. Of no use if it was abandoned.
Exported page_file(const Slides& slides, std::uint32_t opening_step, Size frame);

}  // namespace warpwalk
