// The places in a run that the site lets a learner step to.
#pragma once

#include "visualizer/diagrams/loaded_run.hpp"

namespace warpwalk::web {

struct Stop {
  std::uint32_t step = 0;
  std::optional<std::uint32_t> call;  // As Selection::call.
  std::string label;                  // "Step 3 of 19", "Call 2 of 7".
};

struct Stops {
  std::vector<Stop> stops;
  std::vector<std::uint32_t> steps;  // Those that are kept.
  std::size_t opening = 0;           // Into `stops`.
  std::size_t then = 0;
};

// About `most` steps, among them those around the two that are named. A program's calls stand between its
// launches.
Stops choose_stops(const diagrams::LoadedRun& run, const Stop& opening, const Stop& then, std::uint32_t most);

}  // namespace warpwalk::web
