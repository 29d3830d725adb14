#include "visualizer/replay/deeds.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <tuple>

#include "visualizer/replay/order.hpp"

namespace warpwalk {
namespace {

class DeedFinder {
 public:
  DeedFinder(const Replay& replay, const Step& step)
      : trace_(replay.trace()),
        launch_(replay.launch(step.launch)),
        kernel_(replay.kernel(step.launch)),
        order_(replay.order(step.launch)),
        step_(step) {
    found_.passages.resize(launch_.config.block.count());
  }

  // `first` is the warp's first thread.
  void add_warp(std::uint32_t warp, std::uint32_t first) {
    const std::span<const std::uint32_t> past = order_.history(warp, step_.end_beat);
    Record record;
    for (const std::uint32_t index : past.subspan(order_.history(warp, step_.first_beat).size())) {
      order_.read(order_.piece(index), record);
      found_.first_site = std::min(found_.first_site, record.site);
      found_.last_site = std::max(found_.last_site, record.site);
      for_each_lane(order_.piece(index).lanes, [&](std::uint32_t lane) { add(record, first + lane); });
    }
    const std::size_t count = std::min<std::size_t>(found_.passages.size() - first, warp_size);
    const std::span<Passage> passages = std::span(found_.passages).subspan(first, count);
    note_nearest(std::views::reverse(past), passages, &Passage::last_site);
    note_nearest(order_.history(warp).subspan(past.size()), passages, &Passage::next_site);
    for (std::uint32_t lane = 0; lane < count; ++lane)
      passages[lane].cut_short =
          passages[lane].next_site == no_index && has_lane(order_.cut_short(warp), lane);
  }

  StepDeeds finish() {
    for (Deed& deed : std::views::values(deeds_)) {
      std::ranges::stable_sort(deed.shares, {}, &Share::thread);
      found_.deeds.push_back(std::move(deed));
    }
    return std::move(found_);
  }

 private:
  template <typename Pieces>
  void note_nearest(const Pieces& pieces, std::span<Passage> passages, std::uint32_t Passage::* site) const {
    auto missing = static_cast<LaneMask>((std::uint64_t{1} << passages.size()) - 1);
    for (const std::uint32_t index : pieces) {
      if (missing == 0) return;
      const Piece& piece = order_.piece(index);
      for_each_lane(piece.lanes & missing,
                    [&](std::uint32_t lane) { passages[lane].*site = order_.site_index(piece.beat); });
      missing &= ~piece.lanes;
    }
  }

  void add(const Record& record, std::uint32_t thread) {
    const Site& site = kernel_.sites[record.site];
    const std::uint32_t lane = thread % warp_size;
    Passage& passage = found_.passages.at(thread);
    passage.active = true;
    if (site.kind == SiteKind::branch) {
      if (site.in_library) return;
      passage.branch = record.site;
      passage.branched_to = site_after(site, record, lane);
      return;
    }
    Deed deed{.site = record.site, .kind = site.kind, .skipped = has_lane(record.skipped, lane)};
    Share share{.thread = thread};
    Scalar scalar = site.scalar;
    std::size_t value_column = is_warp_collective(site.kind) ? column::received : column::value;
    if (is_access(site.kind)) {
      share.address = record.columns[column::address][lane];
      deed.array = find_array(trace_, launch_, share.address);
      if (deed.array != nullptr && deed.array->name.empty() && !deed.skipped) return;
      if (deed.array != nullptr && deed.array->variable != no_index && !deed.skipped) {
        if (site.kind == SiteKind::load) return;
        deed.kind = SiteKind::set;
        deed.variable = &kernel_.variables.at(deed.array->variable);
      }
      scalar = scalar_at(deed.array, share.address, scalar);
      value_column = site.kind == SiteKind::atomic ? column::operand : column::first_part;
    } else if (site.kind == SiteKind::set) {
      deed.variable = &kernel_.variables.at(site.variable);
      scalar = deed.variable->scalar;
    }
    share.value = {scalar, truncate(record.columns.at(value_column)[lane], size_of(scalar))};
    if (site.kind == SiteKind::shuffle) share.source_lane = record.columns[column::source_lane][lane];
    const auto key = std::tuple(record.site, region_of(share.address), deed.skipped);
    deeds_.try_emplace(key, std::move(deed)).first->second.shares.push_back(share);
  }

  const Trace& trace_;
  const Launch& launch_;
  const Kernel& kernel_;
  const Order& order_;
  const Step& step_;
  std::map<std::tuple<std::uint32_t, unsigned, bool>, Deed> deeds_;
  StepDeeds found_;
};

}  // namespace

ThreadList Deed::threads() const {
  ThreadList threads;
  for (const Share& share : shares) {
    if (threads.empty() || threads.back() != share.thread) threads.push_back(share.thread);
  }
  return threads;
}

StepDeeds find_deeds(const Replay& replay, std::uint32_t step, std::uint64_t block) {
  const Step& here = replay.steps().at(step);
  const WarpRange warps = *replay.order(here.launch).warps_of(block);
  DeedFinder finder(replay, here);
  for (std::uint32_t warp = warps.first; warp < warps.end; ++warp)
    finder.add_warp(warp, (warp - warps.first) * warp_size);
  return finder.finish();
}

}  // namespace warpwalk
