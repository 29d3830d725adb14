// Warnings that the records tell of without the whole data flow. Each first looks for a cheap sign, and then
// follows at most a few blocks.
#pragma once

#include <cstdint>
#include <vector>

#include "visualizer/findings/launch_sequences.hpp"
#include "visualizer/findings/report.hpp"
#include "visualizer/findings/traced_launch.hpp"

namespace warpwalk::findings {

// For each launch, whether it has a finding that may leave wrong values, or reads what such a launch wrote.
std::vector<bool> launches_with_wrong_values(const replay::Replay& replay, const Findings& findings);

// Each passes over those launches, so call them in the order of cause and effect, which is this one.
// `budget` is in bytes.
void find_unread_input(const replay::Replay& replay, std::uint64_t budget, Report& report);
void find_stalled_sums(const replay::Replay& replay, std::uint64_t budget, Report& report);
void find_not_finite(const replay::Replay& replay, const std::vector<LaunchSequence>& sequences,
                     std::uint64_t budget, Report& report);

}  // namespace warpwalk::findings
