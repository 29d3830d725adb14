// Time is counted in beats. A clock holds a time for some blocks, warps and lanes: all that they did before
// it is known. Barriers for a whole block or warp are kept beside the clocks, so most kernels need none.
#include "visualizer/findings/happens_before.hpp"

#include <algorithm>

#include "visualizer/replay/record_index.hpp"

namespace warpwalk {
namespace {

// A warp's keys lie together, so that they share the nodes of a clock: its lanes, itself, and, for the first
// warp of a block, the block.
constexpr std::uint64_t keys_per_warp = 40;

std::uint64_t lane_key(std::uint32_t lane) { return (lane / warp_size * keys_per_warp) + (lane % warp_size); }
std::uint64_t warp_key(std::uint32_t lane) { return (lane / warp_size * keys_per_warp) + warp_size; }
std::uint64_t block_key(const Scene& scene, std::uint32_t lane) {
  return warp_key(lane - (lane % scene.lanes_per_block)) + 1;
}

bool releases(const Site& site) { return site.ordering >= Ordering::release; }
bool acquires(const Site& site) {
  return site.ordering >= Ordering::acquire && site.ordering != Ordering::release;
}

bool has_block_scope(const Site& site) { return site.scope == Scope::block; }

}  // namespace

bool can_release(const Kernel& kernel) { return std::ranges::any_of(kernel.sites, releases); }

HappensBefore::HappensBefore(const Scene& scene, Acquiring acquiring, std::uint64_t budget)
    : scene_(scene),
      acquiring_(acquiring),
      budget_(budget),
      can_release_(can_release(scene.kernel)),
      first_reach_(std::ranges::any_of(scene.kernel.sites, has_block_scope) ? 0 : 1),
      clocks_(scene.order.warp_count() * keys_per_warp),
      blocks_(scene.launch.blocks.size()),
      warps_(scene.order.warp_count()) {}

std::uint64_t HappensBefore::bytes() const {
  return clocks_.bytes() + (thread_count_ * sizeof(Thread)) + (channels_.size() * 4 * sizeof(Channel));
}

bool HappensBefore::is_over_budget() const {
  return std::max(bytes(), clocks_.nodes_joined() * bytes_per_step) > budget_;
}

HappensBefore::Thread& HappensBefore::thread(std::uint32_t lane) {
  std::vector<Thread>& threads = warps_[lane / warp_size].threads;
  if (threads.empty()) {
    threads.resize(warp_size);
    thread_count_ += warp_size;
  }
  return threads[lane % warp_size];
}

bool HappensBefore::precedes(Act earlier, std::uint32_t lane) const {
  if (earlier.lane == lane) return true;
  const Warp& warp = warps_[lane / warp_size];
  if (scene_.block_of(earlier.lane) == scene_.block_of(lane) && earlier.beat < barrier_beat(lane))
    return true;
  if (earlier.lane / warp_size == lane / warp_size && earlier.beat < warp.beat) return true;
  return !warp.threads.empty() && holds(warp.threads[lane % warp_size].known, earlier);
}

bool HappensBefore::precedes_block(Act earlier, std::uint32_t lane) const {
  const Block& block = blocks_[scene_.block_of(lane)];
  if (scene_.block_of(earlier.lane) == scene_.block_of(lane)) return earlier.beat < block.beat;
  return holds(block.known, earlier);
}

bool HappensBefore::holds(Clock clock, Act act) const {
  return act.beat < clocks_.time(clock, block_key(scene_, act.lane)) ||
         act.beat < clocks_.time(clock, warp_key(act.lane)) ||
         act.beat < clocks_.time(clock, lane_key(act.lane));
}

void HappensBefore::synchronise(std::uint32_t beat) {
  const Site& site = scene_.order.site(beat);
  if (site.kind == SiteKind::barrier) {
    for (const Piece& piece : scene_.order.pieces(beat)) {
      if (!is_over_budget()) pass_block_barrier(beat, piece);
    }
  } else if (site.kind == SiteKind::warp_barrier || site.kind == SiteKind::fence) {
    scene_.order.for_each_warp(beat, {}, [&](std::uint32_t warp, const Record& record) {
      if (is_over_budget()) return;
      for_each_lane(record.lanes & ~record.skipped, [&](std::uint32_t lane) {
        if (site.kind == SiteKind::fence) return fence({beat, (warp * warp_size) + lane}, site.scope);
        if (!has_lane(warps_[warp].at_warp_barrier, lane))
          pass_warp_barrier(beat, warp, static_cast<LaneMask>(record.columns[column::mask][lane]));
        warps_[warp].at_warp_barrier &= ~(LaneMask{1} << lane);
        if (warps_[warp].threads.empty()) return;
        Thread& own = warps_[warp].threads[lane];
        own.known = clocks_.joined(own.known, own.pooled);
      });
    });
  }
}

// Threads may wait at different sites, and so pass in different beats. The first to pass stands for all.
void HappensBefore::pass_block_barrier(std::uint32_t beat, const Piece& piece) {
  if ((piece.lanes & ~warps_[piece.warp].at_block_barrier) != 0) {
    const std::uint32_t block = scene_.block_of(piece.warp * warp_size);
    const std::uint32_t first = block * scene_.lanes_per_block;
    blocks_[block].beat = beat;
    Clock pooled = zero_clock;
    for (Warp& warp : std::span(warps_).subspan(first / warp_size, scene_.lanes_per_block / warp_size)) {
      warp.at_block_barrier = ~LaneMask{0};
      for (const Thread& each : warp.threads) pooled = clocks_.joined(pooled, each.known);
    }
    blocks_[block].known = pooled;
    for (std::uint32_t k = 0; pooled != zero_clock && k < scene_.lanes_per_block; ++k)
      thread(first + k).known = pooled;
  }
  warps_[piece.warp].at_block_barrier &= ~piece.lanes;
}

void HappensBefore::pass_warp_barrier(std::uint32_t beat, std::uint32_t warp, LaneMask mask) {
  const LaneMask present = lanes_of_warp(scene_.launch.config, warp % (scene_.lanes_per_block / warp_size));
  const std::uint32_t first = warp * warp_size;
  mask &= present;
  warps_[warp].at_warp_barrier |= mask;
  if (mask == present) warps_[warp].beat = beat;
  if (mask == present && warps_[warp].threads.empty()) return;
  Clock pooled = zero_clock;
  for_each_lane(mask, [&](std::uint32_t lane) {
    pooled = clocks_.joined(pooled, thread(first + lane).known);
    if (mask != present) pooled = clocks_.raised(pooled, lane_key(first + lane), beat);
  });
  for_each_lane(mask, [&](std::uint32_t lane) { thread(first + lane).pooled = pooled; });
}

HappensBefore::Past HappensBefore::past_of(Act act) {
  return {thread(act.lane).known, barrier_beat(act.lane), warps_[act.lane / warp_size].beat, act.beat};
}

Clock HappensBefore::with_past(Clock clock, const Past& past, std::uint32_t lane) {
  clock = clocks_.joined(clock, past.clock);
  clock = clocks_.raised(clock, block_key(scene_, lane), past.block_beat);
  clock = clocks_.raised(clock, warp_key(lane), past.warp_beat);
  return clocks_.raised(clock, lane_key(lane), past.own_beat);
}

void HappensBefore::fence(Act act, Scope scope) {
  Thread& own = thread(act.lane);
  const std::size_t reach = scope == Scope::block ? 1 : 2;
  for (std::size_t k = first_reach_; k < reach; ++k) own.known = clocks_.joined(own.known, own.seen.at(k));
  for (std::size_t k = first_reach_; k < reach; ++k) own.fenced.at(k) = past_of(act);
}

void HappensBefore::exchange(Act act, Address address, std::uint32_t owner) {
  if (!can_release_) return;
  const Site& site = scene_.order.site(act.beat);
  Thread& own = thread(act.lane);
  Channel& channel = channels_[{address, owner}];
  if (site.kind == SiteKind::store) channel = {};
  const std::array<Clock*, 2> released{&channel.to_block[scene_.block_of(act.lane)], &channel.to_device};
  const std::size_t reach = site.scope == Scope::block ? 1 : 2;
  const bool at_once =
      acquires(site) || (acquiring_ == Acquiring::by_any_update && site.kind == SiteKind::atomic);
  for (std::size_t k = first_reach_; k < reach && site.kind != SiteKind::store; ++k) {
    Clock& into = at_once ? own.known : own.seen.at(k);
    into = clocks_.joined(into, *released.at(k));
  }
  const Past now = past_of({act.beat + 1, act.lane});  // A release includes itself.
  for (std::size_t k = first_reach_; k < reach && site.kind != SiteKind::load; ++k) {
    *released.at(k) = with_past(*released.at(k), releases(site) ? now : own.fenced.at(k), act.lane);
  }
}

}  // namespace warpwalk
