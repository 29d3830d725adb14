// A source line's costs in words.
#pragma once

#include <string>

#include "visualizer/findings/costs.hpp"

namespace warpwalk {

// A line of text for each cost. Empty if it has none.
std::string cost_text(const LineCost& cost);

}  // namespace warpwalk
