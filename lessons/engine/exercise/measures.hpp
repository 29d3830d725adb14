// What an exercise can put a budget on, counted from a trace.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "visualizer/findings/report.hpp"

namespace warpwalk::exercise {

enum class Measure : std::uint8_t {
  rounds,
  global_reads,
  global_writes,
  global_atomics,
  global_sectors,
  shared_accesses,
  bank_conflicts,
  divergent_branches,
  pageable_bytes,
  shared_atomics,
  barriers,
  shuffles,
};

std::vector<Measure> all_measures();
std::string_view to_string(Measure measure);  // As an exercise's file names it.
std::string_view meaning_of(Measure measure);

struct MeasuredCost {
  std::uint64_t amount = 0;
  Place place;  // The line that adds the most.
};

// Has every measure.
std::map<Measure, MeasuredCost> measure_run(const Trace& trace, const findings::Report& report);

}  // namespace warpwalk::exercise
