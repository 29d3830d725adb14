#include "visualizer/replay/effects.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <tuple>

#include "visualizer/replay/execution_order.hpp"

namespace warpwalk::replay {
namespace {

class EffectFinder {
 public:
  EffectFinder(const Replay& replay, const Step& step)
      : trace_(replay.trace()),
        launch_(replay.launch(step.launch)),
        kernel_(replay.kernel(step.launch)),
        order_(replay.order(step.launch)),
        step_(step) {
    found_.positions.resize(launch_.config.block.count());
  }

  // `first` is the warp's first thread.
  void add_warp(std::uint32_t warp, std::uint32_t first) {
    const std::span<const std::uint32_t> past = order_.history(warp, step_.end_tick);
    Record record;
    for (const std::uint32_t index : past.subspan(order_.history(warp, step_.first_tick).size())) {
      order_.read(order_.slice(index), record);
      found_.first_site = std::min(found_.first_site, record.site);
      found_.last_site = std::max(found_.last_site, record.site);
      for_each_lane(order_.slice(index).lanes, [&](std::uint32_t lane) { add(record, first + lane); });
    }
    const std::size_t count = std::min<std::size_t>(found_.positions.size() - first, warp_size);
    const auto lanes = static_cast<LaneMask>((std::uint64_t{1} << count) - 1);
    const LaneTicks last = first_ticks(order_, std::views::reverse(past), lanes);
    const LaneTicks next = first_ticks(order_, order_.history(warp).subspan(past.size()), lanes);
    for (std::uint32_t lane = 0; lane < count; ++lane) {
      ThreadPosition& position = found_.positions[first + lane];
      if (last.at(lane) != no_index) position.last_site = order_.site_index(last.at(lane));
      if (next.at(lane) != no_index) position.next_site = order_.site_index(next.at(lane));
      position.cut_short = next.at(lane) == no_index && has_lane(order_.cut_short(warp), lane);
    }
  }

  StepEffects finish() {
    for (Effect& effect : std::views::values(effects_)) {
      std::ranges::stable_sort(effect.per_thread, {}, &ThreadEffect::thread);
      found_.effects.push_back(std::move(effect));
    }
    return std::move(found_);
  }

 private:
  void add(const Record& record, std::uint32_t thread) {
    const Site& site = kernel_.sites[record.site];
    const std::uint32_t lane = thread % warp_size;
    ThreadPosition& position = found_.positions.at(thread);
    position.active = true;
    if (site.kind == SiteKind::branch) {
      if (site.in_library) return;
      position.branch = record.site;
      position.branched_to = site_after(site, record, lane);
      return;
    }
    Effect effect{.site = record.site, .kind = site.kind, .skipped = has_lane(record.skipped, lane)};
    ThreadEffect own{.thread = thread};
    Scalar scalar = site.scalar;
    std::size_t value_column = is_warp_collective(site.kind) ? column::received : column::value;
    if (is_access(site.kind)) {
      own.address = record.columns[column::address][lane];
      effect.array = find_array(trace_, launch_, own.address);
      if (effect.array != nullptr && effect.array->name.empty() && !effect.skipped) return;
      if (effect.array != nullptr && effect.array->variable != no_index && !effect.skipped) {
        if (site.kind == SiteKind::load) return;
        effect.kind = SiteKind::set;
        effect.variable = &kernel_.variables.at(effect.array->variable);
      }
      scalar = scalar_at(effect.array, own.address, scalar);
      value_column = site.kind == SiteKind::atomic ? column::operand : column::first_part;
    } else if (site.kind == SiteKind::set) {
      effect.variable = &kernel_.variables.at(site.variable);
      scalar = effect.variable->scalar;
    }
    own.value = {scalar, truncate(record.columns.at(value_column)[lane], size_of(scalar))};
    if (site.kind == SiteKind::shuffle) own.source_lane = record.columns[column::source_lane][lane];
    const auto key = std::tuple(record.site, region_of(own.address), effect.skipped);
    effects_.try_emplace(key, std::move(effect)).first->second.per_thread.push_back(own);
  }

  const Trace& trace_;
  const Launch& launch_;
  const Kernel& kernel_;
  const ExecutionOrder& order_;
  const Step& step_;
  std::map<std::tuple<std::uint32_t, unsigned, bool>, Effect> effects_;
  StepEffects found_;
};

}  // namespace

ThreadList Effect::threads() const {
  ThreadList threads;
  for (const ThreadEffect& own : per_thread) {
    if (threads.empty() || threads.back() != own.thread) threads.push_back(own.thread);
  }
  return threads;
}

StepEffects find_effects(const Replay& replay, std::uint32_t step, std::uint64_t block) {
  const Step& here = replay.steps().at(step);
  const WarpRange warps = *replay.order(here.launch).warps_of(block);
  EffectFinder finder(replay, here);
  for (std::uint32_t warp = warps.first; warp < warps.end; ++warp)
    finder.add_warp(warp, (warp - warps.first) * warp_size);
  return finder.finish();
}

}  // namespace warpwalk::replay
