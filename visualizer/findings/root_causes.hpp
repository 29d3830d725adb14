// Names the mistake behind findings that only show its effects. It adds no finding where there was none.
#pragma once

#include "visualizer/findings/finding.hpp"

namespace warpwalk::findings {

// Each cause takes the place of its consequences, and one that is an error moves to the front.
void put_causes_first(const replay::Replay& replay, Findings& findings);

}  // namespace warpwalk::findings
