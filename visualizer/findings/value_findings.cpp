#include "visualizer/findings/value_findings.hpp"

#include <algorithm>

namespace warpwalk::findings {

std::vector<bool> launches_with_wrong_values(const replay::Replay& replay, const Findings& findings) {
  using enum FindingKind;
  std::vector<bool> is_wrong(replay.trace().launches.size());
  for (const Finding& finding : findings) {
    const bool leaves_wrong_values =
        finding.kind <= rounding || finding.kind == integer_overflow || finding.kind == memset_value;
    if (!leaves_wrong_values || finding.kind == wrong_result || finding.kind == crash) continue;
    // What the host got wrong may be anywhere.
    if (!finding.calls.empty() || finding.launch >= is_wrong.size()) {
      is_wrong.assign(is_wrong.size(), true);
    } else {
      is_wrong[finding.launch] = true;
    }
  }
  std::set<unsigned> wrong_regions;
  for (std::uint32_t launch = 0; launch < is_wrong.size(); ++launch) {
    const replay::Regions& regions = replay.order(launch).regions();
    is_wrong[launch] =
        is_wrong[launch] || !is_sound(replay.launch(launch)) ||
        std::ranges::any_of(regions.read, [&](unsigned read) { return wrong_regions.contains(read); });
    if (is_wrong[launch])
      wrong_regions.insert(regions.written.begin(), regions.written.lower_bound(first_launch_region));
  }
  return is_wrong;
}

}  // namespace warpwalk::findings
