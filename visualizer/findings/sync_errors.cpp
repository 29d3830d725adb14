// A thread's kth barrier is the same sync point as every other thread's kth; so is its kth warp operation
// with a given mask. The hardware lets a sync point go on without those that have ended, however they came to
// end.
#include "visualizer/findings/launch_findings.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "messages/findings.hpp"
#include "visualizer/replay/record_index.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::findings {
namespace {

// The sync points of one set of threads.
struct SyncPoints {
  std::vector<ThreadEvent> sync_points;  // For each, the first thread to arrive.
  std::vector<std::uint32_t> arrivals;   // By member.

  // Counts this member's arrival, and returns the first arrival at the same sync point.
  ThreadEvent arrive(std::size_t member, ThreadEvent event) {
    if (arrivals[member] == sync_points.size()) sync_points.push_back(event);
    return sync_points[arrivals[member]++];
  }
};

class SyncChecker {
 public:
  SyncChecker(const TracedLaunch& traced, Findings& findings) : traced_(traced), findings_(findings) {}

  void check_block(std::uint32_t first_lane) {
    SyncPoints barriers{.arrivals = std::vector<std::uint32_t>(traced_.lanes_per_block)};
    std::optional<std::pair<ThreadEvent, ThreadEvent>> split;
    for (std::uint32_t first = first_lane; first < first_lane + traced_.lanes_per_block; first += warp_size) {
      for (const std::uint32_t index : traced_.order.history(first / warp_size)) {
        const replay::RecordSlice& slice = traced_.order.slice(index);
        if (traced_.order.site(slice.tick).kind != SiteKind::barrier) continue;
        for_each_lane(slice.lanes, [&](std::uint32_t lane) {
          const ThreadEvent event{slice.tick, first + lane};
          const ThreadEvent other = barriers.arrive(event.lane - first_lane, event);
          if (site_index(other) != site_index(event) && (!split || event < split->first))
            split = {event, other};
        });
      }
      check_masks(first / warp_size);
    }
    if (split) return report_different_barriers(split->first, split->second);
    for (std::uint32_t thread = 0; thread < traced_.launch.config.block.count(); ++thread) {
      const std::uint32_t arrivals = barriers.arrivals[thread];
      if (arrivals < barriers.sync_points.size() && ran_to_end(first_lane + thread))
        report_missed_barrier(barriers.sync_points[arrivals], first_lane + thread);
    }
  }

 private:
  [[nodiscard]] std::uint32_t site_index(ThreadEvent event) const {
    return traced_.order.site_index(event.tick);
  }
  [[nodiscard]] Place place(ThreadEvent event) const { return traced_.order.site(event.tick).place; }

  [[nodiscard]] bool ran_to_end(std::uint32_t lane) const {
    return traced_.order.block_of(lane / warp_size).complete &&
           !has_lane(traced_.order.cut_short(lane / warp_size), lane % warp_size);
  }

  void check_masks(std::uint32_t warp) {
    std::map<LaneMask, SyncPoints> by_mask;
    for (const std::uint32_t index : traced_.order.history(warp)) {
      const replay::RecordSlice& slice = traced_.order.slice(index);
      if (!replay::is_warp_collective(traced_.order.site(slice.tick).kind)) continue;
      traced_.order.read(slice, record_);
      for_each_lane(record_.lanes & ~record_.skipped, [&](std::uint32_t lane) {
        SyncPoints& series = by_mask[static_cast<LaneMask>(record_.columns[column::mask][lane])];
        series.arrivals.resize(warp_size);
        series.arrive(lane, {slice.tick, (warp * warp_size) + lane});
      });
    }
    const LaneMask present =
        lanes_of_warp(traced_.launch.config, warp % traced_.launch.config.warps_per_block());
    for (const auto& [mask, series] : by_mask) {
      std::map<std::uint32_t, std::vector<std::uint32_t>> absent;
      for_each_lane(mask & present, [&](std::uint32_t lane) {
        const std::uint32_t arrivals = series.arrivals[lane];
        if (arrivals < series.sync_points.size() && ran_to_end((warp * warp_size) + lane) &&
            !return_before(series.sync_points[arrivals], (warp * warp_size) + lane)) {
          absent[arrivals].push_back(lane);
        }
      });
      if (!absent.empty())
        report_mask(series.sync_points[absent.begin()->first], mask, absent.begin()->second);
    }
  }

  const std::vector<bool>& reachable_from(std::uint32_t start) {
    const auto [entry, is_new] = reachable_.try_emplace(start);
    if (is_new) entry->second = replay::reachable_sites(traced_.kernel, start);
    return entry->second;
  }

  // The `return` by which the lane ended, unless it first bypassed the sync point.
  std::optional<Place> return_before(ThreadEvent sync_point, std::uint32_t lane) {
    const std::span<const std::uint32_t> history = traced_.order.history(lane / warp_size);
    const auto last = std::find_if(history.rbegin(), history.rend(), [&](std::uint32_t index) {
      return has_lane(traced_.order.slice(index).lanes, lane % warp_size);
    });
    if (last == history.rend()) return std::nullopt;
    traced_.order.read(traced_.order.slice(*last), record_);
    const std::uint32_t next =
        replay::site_after(traced_.kernel.sites[record_.site], record_, lane % warp_size);
    const auto [entry, is_new] = returns_.try_emplace({site_index(sync_point), record_.site, next});
    if (!is_new) return entry->second;
    if (reachable_from(site_index(sync_point))[record_.site] &&
        !reachable_from(record_.site)[site_index(sync_point)])
      return std::nullopt;
    const auto look_at = [&](std::uint32_t site) {
      const Site& passed = traced_.kernel.sites.at(site);
      if (!entry->second && passed.is_return) entry->second = passed.place;
    };
    const std::uint32_t after = replay::walk_unrecorded(traced_.kernel, next, look_at);
    if (after < traced_.kernel.sites.size()) look_at(after);
    return entry->second;
  }

  // Null if the cause is known, which then has occurred once more.
  Finding* new_finding(FindingKind kind, ThreadEvent event, std::uint32_t other_lane) {
    const auto [entry, is_new] = causes_.try_emplace({kind, place(event)}, findings_.size());
    if (!is_new) {
      ++findings_[entry->second].count;
      return nullptr;
    }
    findings_.push_back(traced_.finding_at(kind, event));
    findings_.back().threads.push_back(traced_.order.thread_of(other_lane));
    return &findings_.back();
  }

  void report_different_barriers(ThreadEvent one, ThreadEvent other) {
    if (site_index(other) < site_index(one)) std::swap(one, other);
    Finding* finding = new_finding(FindingKind::barrier_divergence, one, other.lane);
    if (finding == nullptr) return;
    finding->places.push_back(place(other));
    finding->describe(
        msg::different_barriers(traced_.who(one.lane), traced_.line(place(one)), traced_.who(other.lane),
                                place(one) == place(other) ? "" : traced_.line(place(other))),
        msg::different_barriers_fix());
  }

  void report_missed_barrier(ThreadEvent barrier, std::uint32_t lane) {
    const std::optional<Place> left = return_before(barrier, lane);
    const bool is_legal = left && traced_.replay.trace().language != Language::opencl;
    Finding* finding =
        new_finding(is_legal ? FindingKind::early_exit : FindingKind::barrier_divergence, barrier, lane);
    if (finding == nullptr) return;
    const std::string line = traced_.line(place(barrier));
    if (!left)
      return finding->describe(msg::skipped_barrier(traced_.who(barrier.lane), line, traced_.who(lane)),
                               msg::skipped_barrier_fix());
    finding->add_place(*left);
    finding->describe(msg::early_return(traced_.who(lane), traced_.line(*left), line),
                      msg::early_return_fix());
  }

  void report_mask(ThreadEvent call, LaneMask mask, const std::vector<std::uint32_t>& lanes) {
    Finding* finding =
        new_finding(FindingKind::warp_mask, call, call.lane - (call.lane % warp_size) + lanes[0]);
    if (finding == nullptr) return;
    Message list = replay::number_list(lanes);
    if (list.empty()) list = std::vector<Message>{lanes[0], msg::more(lanes.size() - 1)};
    finding->describe(msg::absent_lanes(traced_.who(call.lane), mask, lanes.size(), list),
                      msg::absent_lanes_fix());
  }

  const TracedLaunch& traced_;
  Findings& findings_;
  Record record_;
  std::map<std::uint32_t, std::vector<bool>> reachable_;
  std::map<std::array<std::uint32_t, 3>, std::optional<Place>> returns_;
  std::map<std::pair<FindingKind, Place>, std::size_t> causes_;
};

}  // namespace

void find_sync_errors(const TracedLaunch& traced, Findings& findings) {
  SyncChecker finder(traced, findings);
  for (std::uint32_t block = 0; block < traced.launch.blocks.size(); ++block)
    finder.check_block(block * traced.lanes_per_block);
}

}  // namespace warpwalk::findings
