#include "visualizer/diagrams/timing_costs.hpp"

#include <fmt/format.h>

#include "visualizer/replay/wording.hpp"

namespace warpwalk::diagrams {

std::vector<std::string> counted_costs(const findings::Report& report) {
  const findings::LineCost total = report.total_cost();
  std::vector<std::string> lines;
  const auto add = [&](const char* name, const Cost& cost, const char* unit) {
    if (cost.actual == 0) return;
    lines.push_back(
        fmt::format("{}: {}{}", name, replay::count_of(cost.actual, unit),
                    cost.ideal < cost.actual ? fmt::format(", where {} would do", cost.ideal) : ""));
  };
  add("Global memory", total.global_sectors, "sector");
  add("Shared memory", total.shared_wavefronts, "pass");
  add("Atomics", total.atomic_turns, "turn");
  if (total.branches != 0)
    lines.push_back(fmt::format("Branches: {} of {} diverge", total.divergent_branches, total.branches));
  return lines;
}

}  // namespace warpwalk::diagrams
