#include "kernels/devices/gpu/streamed_screening.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "kernels/base/error.hpp"
#include "kernels/devices/gpu/stream_screen.hpp"
#include "kernels/devices/kept_blocks.hpp"
#include "kernels/devices/launch_setup.hpp"
#include "kernels/screening/actionable_sites.hpp"

namespace warpwalk::gpu {
namespace {

struct StreamedRun {
  screening::ScreenPlan next_plan;
  std::optional<std::uint64_t> watched_block;
  std::vector<Fault> faults;
  bool stopped = false;
  Screened screened;
};

StreamedRun run_streamed(const ScreeningJob& job, const screening::ScreenPlan& plan,
                         std::uint64_t patience_ns) {
  const LoadedLaunch& launch = job.launch;
  const Kernel& kernel = launch.program.kernel;
  const bool searches = !plan.searched.empty();
  const std::vector<bool> actionable = screening::actionable_sites(kernel);
  screening::LaunchScreen screen(kernel, launch.config, devices::launch_arrays(launch.program, launch.config),
                                 job.arrays, plan, job.shadow_budget, searches ? nullptr : &actionable);
  StreamScreen blocks(launch.program, launch.config, screen, job.pool);
  job.restore_memory();
  ProbedLaunch probed(launch);
  // Only a release makes the order of atomics matter, and queueing them is slow.
  probed.stream({job.ring, [&](Words records) { return blocks.take(records); },
                 searches && screening::can_release(kernel), patience_ns});
  require(probed.stopped() || blocks.has_seen_every_block_end(), "the records of a block end before it does");
  StreamedRun run{screen.next_plan(), screen.writer_of(launch.options.watched), probed.faults(),
                  probed.stopped()};
  run.screened.may_have_conflicts = screen.may_have_conflicts();
  run.screened.streamed_bytes = probed.recorded_bytes();
  run.screened.screening = std::move(screen).finish();
  return run;
}

// Blocks are screened side by side, so a read may seem to come before another block's atomic store.
void search_where_atomics_store(const Kernel& kernel, const Screening& found, screening::ScreenPlan& plan) {
  std::set<unsigned> unwritten;
  for (const Suspect& suspect : found.suspects) {
    for (const Address address : suspect.unwritten) unwritten.insert(region_of(address));
  }
  for (const SiteTotal& total : found.totals) {
    const Site& site = kernel.sites[total.site];
    if (unwritten.contains(total.region) && screening::is_atomic(site) &&
        (site.kind == SiteKind::store || site.operation == Operation::exchange))
      plan.searched.insert(total.region);
  }
}

// A search sees a warp's lanes apart, so it is believed only where the order across blocks matters.
void take_from_search(Screening& found, const StreamedRun& search) {
  const auto needs_order = [](const Suspect& suspect) {
    return is_race(suspect.kind) || suspect.kind == SuspectKind::unwritten_read;
  };
  const auto is_searched = [&](Address address) {
    return search.next_plan.searched.contains(region_of(address));
  };
  const Screening& searched = search.screened.screening;
  for (const SuspectKind kind : {SuspectKind::race, SuspectKind::unwritten_read}) {
    if (!searched.has_all(kind) || (search.stopped && !found.rules_out(kind))) found.give_up(kind);
  }
  // One that was stopped has not seen every block, so what needed no search stands.
  std::erase_if(found.suspects, [&](const Suspect& suspect) {
    return needs_order(suspect) && (!search.stopped || is_searched(suspect.address) ||
                                    std::ranges::any_of(suspect.unwritten, is_searched));
  });
  std::ranges::copy_if(searched.suspects, std::back_inserter(found.suspects), needs_order);
  std::ranges::stable_sort(found.suspects, {}, &Suspect::kind);
}

}  // namespace

std::optional<Screened> screen_launch(const ScreeningJob& job, std::uint64_t patience_ns) {
  screening::ScreenPlan plan{.used_bytes = job.launch.options.used_bytes};
  StreamedRun run = run_streamed(job, plan, patience_ns);
  while (!run.stopped && run.next_plan.followed != plan.followed) {
    plan.followed = run.next_plan.followed;
    run = run_streamed(job, plan, patience_ns);
  }
  if (plan.used_bytes != nullptr) plan.used_bytes->is_whole = !run.stopped;
  if (run.stopped) return std::nullopt;

  search_where_atomics_store(job.launch.program.kernel, run.screened.screening, run.next_plan);
  std::optional<StreamedRun> search;
  for (screening::ScreenPlan next = run.next_plan; next != plan; next = search->next_plan) {
    plan = next;
    plan.used_bytes = nullptr;
    search = run_streamed(job, plan, longest_patience_ns);
  }
  Screened& screened = run.screened;
  if (search) take_from_search(screened.screening, *search);
  screened.wanted =
      devices::choose_blocks(run.faults, screened.screening, run.watched_block, job.launch.options);
  return std::move(screened);
}

}  // namespace warpwalk::gpu
