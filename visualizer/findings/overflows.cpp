#include "visualizer/findings/launch_findings.hpp"

#include <map>

#include "kernels/screening/launch_screen.hpp"
#include "kernels/trace/events.hpp"
#include "messages/findings.hpp"
#include "messages/large_runs.hpp"
#include "visualizer/replay/accesses.hpp"
#include "visualizer/replay/names.hpp"

namespace warpwalk::findings {

Bits wrapped_result(const Site& site, Bits detail) {
  if (size_of(site.scalar) == sizeof(Bits)) return detail;
  const Bits a = detail >> 32;
  if (site.operation == Operation::multiply) return truncate(a * detail, 4);
  return truncate(site.operation == Operation::add ? a + detail : a - detail, 4);
}

void find_atomic_overflows(const TracedLaunch& traced, Findings& findings) {
  std::map<Place, std::size_t> causes;
  for (std::uint32_t tick = 0; tick < traced.order.tick_count(); ++tick) {
    const Site& site = traced.order.site(tick);
    if (site.kind != SiteKind::atomic) continue;
    const std::uint32_t size = size_of(site.scalar);
    replay::for_each_access(traced.order, tick, {}, [&](const replay::LaneAccess& access) {
      if (access.skipped || !screening::overflows(site, access.old_bits, access.bits)) return;
      const Array* array = traced.array_at(access.address);
      if (!is_signed_integer(scalar_at(array, access.address, Scalar::u32))) return;
      const auto [entry, is_new] = causes.try_emplace(site.place, findings.size());
      if (!is_new) {
        ++findings[entry->second].count;
        return;
      }
      const ThreadEvent event{tick, (access.warp * warp_size) + access.lane};
      Finding& finding = findings.emplace_back(traced.finding_at(FindingKind::integer_overflow, event));
      finding.array = array->name;
      finding.mark({access.address, size, finding.threads[0]});
      finding.describe(
          msg::atomic_overflow(traced.who(event.lane), sign_extend(access.operand, size),
                               traced.element_name(access.address, size), sign_extend(access.old_bits, size),
                               sign_extend(access.bits, size)),
          msg::atomic_overflow_fix());
    });
  }
  // On a GPU the sum wraps in another block each time.
  for (const Suspect& suspect : traced.suspects()) {
    const Site& site = traced.kernel.sites[suspect.at.site];
    if (suspect.kind != SuspectKind::atomic_overflow || traced.order.is_whole() ||
        causes.contains(site.place))
      continue;
    const Array* array = traced.array_at(suspect.address);
    if (!is_signed_integer(scalar_at(array, suspect.address, Scalar::u32))) continue;
    causes[site.place] = findings.size();
    Finding& finding = findings.emplace_back(Finding{.kind = FindingKind::integer_overflow,
                                                     .places = {site.place},
                                                     .array = array->name,
                                                     .count = suspect.count,
                                                     .launch = traced.number,
                                                     .step = traced.replay.end_step(traced.number),
                                                     .threads = {{suspect.at.block, suspect.at.thread}}});
    finding.mark({suspect.address, size_of(site.scalar), finding.threads[0]});
    finding.describe(msg::unrecorded_overflow(replay::thread_text(traced.launch.config, finding.threads[0]),
                                              traced.element_name(suspect.address, size_of(site.scalar))),
                     msg::atomic_overflow_fix());
  }
}

}  // namespace warpwalk::findings
