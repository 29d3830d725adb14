#include "visualizer/export/step_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::exports {

std::vector<std::uint32_t> choose_steps(const diagrams::LoadedRun& run, const StepChoice& choice) {
  const std::uint32_t most = std::min(choice.most, choice.count);
  std::set<std::uint32_t> kept{0, choice.wanted, choice.count - 1};
  const auto keep = [&](std::uint32_t step, std::uint32_t limit) {
    if (step < choice.count && kept.size() < limit) kept.insert(step);
  };
  for (const findings::Finding& finding : run.report.findings) keep(finding.step, most / 2);
  for (std::uint32_t launch = 0; launch < run.replay.trace().launches.size(); ++launch) {
    keep(run.replay.start_step(launch), most / 2);
    keep(run.replay.end_step(launch), most / 2);
  }
  for (std::uint64_t k = 1; k <= choice.spread; ++k) keep(k * choice.count / (choice.spread + 1), most);
  // The beginning shows how the kernel works, so it gets twice the end's share.
  for (std::uint32_t k = 0; kept.size() < most; ++k) {
    keep(k, most);
    keep(choice.count - 1 - (k / 2), most);
  }
  return {kept.begin(), kept.end()};
}

std::string gap_before(const std::vector<std::uint32_t>& steps, std::size_t k) {
  const std::uint32_t missing = k == 0 ? 0 : steps[k] - steps[k - 1] - 1;
  if (missing == 0) return "";
  return replay::count_of(missing, "step") + " left out";
}

std::string left_out_notice(const std::vector<std::uint32_t>& steps) {
  if (steps.size() == steps.back() + 1) return "";
  return fmt::format("This run is long, so only {} of {} steps are shown.", steps.size(),
                     diagrams::with_commas(steps.back() + 1));
}

}  // namespace warpwalk::exports
