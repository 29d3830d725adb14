// Which kinds of finding a run may have more of than were found.
#pragma once

#include "visualizer/findings/report.hpp"

namespace warpwalk::findings {

void note_unchecked(const replay::Replay& replay, Report& report);

}  // namespace warpwalk::findings
