// Time is counted in ticks. A clock holds a time for some blocks, warps and lanes: all that they did before
// it is known. Barriers for a whole block or warp are kept beside the clocks, so most kernels need none.
#include "kernels/screening/happens_before.hpp"

#include <algorithm>
#include <utility>

namespace warpwalk::screening {
namespace {

// A warp's keys lie together, so that they share the nodes of a clock: its lanes, itself, and, for the first
// warp of a block, the block.
constexpr std::uint64_t keys_per_warp = 40;

std::uint64_t lane_key(std::uint32_t lane) { return (lane / warp_size * keys_per_warp) + (lane % warp_size); }
std::uint64_t warp_key(std::uint32_t lane) { return (lane / warp_size * keys_per_warp) + warp_size; }
std::uint64_t block_key(const LaunchShape& shape, std::uint32_t lane) {
  return warp_key(lane - (lane % shape.lanes_per_block)) + 1;
}

bool releases(const Site& site) { return site.ordering >= Ordering::release; }
bool acquires(const Site& site) {
  return site.ordering >= Ordering::acquire && site.ordering != Ordering::release;
}

bool has_block_scope(const Site& site) { return site.scope == Scope::block; }

}  // namespace

bool can_release(const Kernel& kernel) { return std::ranges::any_of(kernel.sites, releases); }

HappensBefore::HappensBefore(const LaunchShape& shape, Space space, Acquiring acquiring, std::uint64_t budget)
    : shape_(shape),
      space_(space),
      acquiring_(acquiring),
      budget_(budget),
      first_reach_(std::ranges::any_of(shape.kernel.sites, has_block_scope) ? 0 : 1),
      clocks_(std::uint64_t{shape.blocks} * shape.warps_per_block() * keys_per_warp),
      blocks_(shape.blocks),
      warps_(std::size_t{shape.blocks} * shape.warps_per_block()) {}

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

bool HappensBefore::precedes(ThreadEvent earlier, std::uint32_t lane) const {
  if (earlier.lane == lane) return true;
  const Warp& warp = warps_[lane / warp_size];
  if (shape_.block_of(earlier.lane) == shape_.block_of(lane) && earlier.tick < barrier_tick(lane))
    return true;
  if (earlier.lane / warp_size == lane / warp_size && earlier.tick < warp.tick) return true;
  return !warp.threads.empty() && holds(warp.threads[lane % warp_size].known, earlier);
}

bool HappensBefore::precedes_block(ThreadEvent earlier, std::uint32_t lane) const {
  const Block& block = blocks_[shape_.block_of(lane)];
  if (shape_.block_of(earlier.lane) == shape_.block_of(lane)) return earlier.tick < block.tick;
  return holds(block.known, earlier);
}

bool HappensBefore::holds(Clock clock, ThreadEvent event) const {
  return event.tick < clocks_.time(clock, block_key(shape_, event.lane)) ||
         event.tick < clocks_.time(clock, warp_key(event.lane)) ||
         event.tick < clocks_.time(clock, lane_key(event.lane));
}

std::span<HappensBefore::Warp> HappensBefore::warps_of(std::uint32_t block) {
  return std::span(warps_).subspan(std::size_t{block} * shape_.warps_per_block(), shape_.warps_per_block());
}

void HappensBefore::end_block(std::uint32_t block) {
  for (Warp& warp : warps_of(block)) thread_count_ -= std::exchange(warp.threads, {}).size();
}

void HappensBefore::leave_warp_barrier(std::uint32_t lane) {
  if (warps_[lane / warp_size].threads.empty()) return;
  Thread& own = thread(lane);
  own.known = clocks_.joined(own.known, own.pooled);
}

void HappensBefore::pass_block_barrier(std::uint32_t tick, std::uint32_t block, const Site& site) {
  if (!orders(site, space_)) return;
  const std::uint32_t first = block * shape_.lanes_per_block;
  Clock pooled = zero_clock;
  for (const Warp& warp : warps_of(block)) {
    for (const Thread& each : warp.threads) pooled = clocks_.joined(pooled, each.known);
  }
  blocks_[block] = {tick, pooled};
  for (std::uint32_t k = 0; pooled != zero_clock && k < shape_.lanes_per_block; ++k)
    thread(first + k).known = pooled;
}

void HappensBefore::meet_in_warp(std::uint32_t tick, std::uint32_t warp, LaneMask mask) {
  const LaneMask present = lanes_of_warp(shape_.config, warp % shape_.warps_per_block());
  const std::uint32_t first = warp * warp_size;
  mask &= present;
  if (mask == present) warps_[warp].tick = tick;
  if (mask == present && warps_[warp].threads.empty()) return;
  Clock pooled = zero_clock;
  for_each_lane(mask, [&](std::uint32_t lane) {
    pooled = clocks_.joined(pooled, thread(first + lane).known);
    if (mask != present) pooled = clocks_.raised(pooled, lane_key(first + lane), tick);
  });
  for_each_lane(mask, [&](std::uint32_t lane) { thread(first + lane).pooled = pooled; });
}

HappensBefore::Past HappensBefore::past_of(ThreadEvent event) {
  return {thread(event.lane).known, barrier_tick(event.lane), warps_[event.lane / warp_size].tick,
          event.tick};
}

Clock HappensBefore::with_past(Clock clock, const Past& past, std::uint32_t lane) {
  clock = clocks_.joined(clock, past.clock);
  clock = clocks_.raised(clock, block_key(shape_, lane), past.block_tick);
  clock = clocks_.raised(clock, warp_key(lane), past.warp_tick);
  return clocks_.raised(clock, lane_key(lane), past.own_tick);
}

void HappensBefore::fence(ThreadEvent event, const Site& site) {
  if (!orders(site, space_)) return;
  Thread& own = thread(event.lane);
  const std::size_t reach = site.scope == Scope::block ? 1 : 2;
  for (std::size_t k = first_reach_; k < reach && acquires(site); ++k)
    own.known = clocks_.joined(own.known, own.seen.at(k));
  for (std::size_t k = first_reach_; k < reach && releases(site); ++k) own.fenced.at(k) = past_of(event);
}

void HappensBefore::exchange(ThreadEvent event, const Site& site, Address address, std::uint32_t owner) {
  if (!can_release_) return;
  Thread& own = thread(event.lane);
  Channel& channel = channels_[{address, owner}];
  if (site.kind == SiteKind::store) channel = {};
  const std::array<Clock*, 2> released{&channel.to_block[shape_.block_of(event.lane)], &channel.to_device};
  const std::size_t reach = site.scope == Scope::block ? 1 : 2;
  const bool at_once =
      acquires(site) || (acquiring_ == Acquiring::by_any_update && site.kind == SiteKind::atomic);
  for (std::size_t k = first_reach_; k < reach && site.kind != SiteKind::store; ++k) {
    Clock& into = at_once ? own.known : own.seen.at(k);
    into = clocks_.joined(into, *released.at(k));
  }
  const Past now = past_of({event.tick + 1, event.lane});  // A release includes itself.
  for (std::size_t k = first_reach_; k < reach && site.kind != SiteKind::load; ++k) {
    *released.at(k) = with_past(*released.at(k), releases(site) ? now : own.fenced.at(k), event.lane);
  }
}

}  // namespace warpwalk::screening
