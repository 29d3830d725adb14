// The words about a run that every front end shows alike.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "app/session/player.hpp"
#include "kernels/devices/device.hpp"

namespace warpwalk::session {

constexpr std::size_t most_output_bytes = 8000;

// "Step 3 of 40".
std::string step_of_steps(std::uint32_t step, std::uint32_t last_step);
std::string position_in_run(const Player& player);

struct RunStatus {
  std::string text;                            // "2 errors".
  std::optional<findings::Severity> severity;  // To colour it by. None if all is well.
};

RunStatus run_status(const findings::Report& report);
findings::Severity gravest_in(const findings::Findings& all);

// "error, lines 4, 9 (3 times)".
std::string finding_facts(const Trace& trace, const findings::Finding& finding);

// Into the run's findings. None in a whole program, which is never run again unasked.
std::optional<std::size_t> first_race(const diagrams::LoadedRun& run);
std::string order_name(const devices::Schedule& schedule);

std::string output_to_show(std::string_view output);

}  // namespace warpwalk::session
