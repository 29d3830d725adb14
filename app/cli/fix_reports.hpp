// How `check` tells of tested fixes.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "app/session/fixes/tested_fix.hpp"

namespace warpwalk::cli {

// Each fix that works, as the lines that it changes.
std::string fixes_text(const Trace& trace, const fixes::TestedFixes& tested);

// Gives a finding's JSON its "edits", if it has a fix that works.
void add_edits(nlohmann::ordered_json& json, const Trace& trace, const fixes::TestedFix* fix);

}  // namespace warpwalk::cli
