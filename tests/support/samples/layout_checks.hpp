// What tests ask of any Drawing.
#pragma once

#include <string>
#include <vector>

#include "visualizer/diagrams/style.hpp"

namespace warpwalk::tests {

const diagrams::Style& test_style();

// A sentence for each text that overlaps another or is hidden by a later box, and for each shape or hit
// region that leaves the frame.
std::vector<std::string> layout_faults(const diagrams::Drawing& drawing);

// In the order drawn.
std::vector<std::string> texts_of(const diagrams::Drawing& drawing);
std::vector<std::string> tooltips_of(const diagrams::Drawing& drawing);

}  // namespace warpwalk::tests
