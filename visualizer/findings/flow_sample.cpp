#include "visualizer/findings/flow_sample.hpp"

#include <algorithm>

#include "visualizer/findings/element_accesses.hpp"
#include "visualizer/findings/screened_span.hpp"

namespace warpwalk::findings {
namespace {

constexpr std::size_t most_blocks_followed_whole = 16;
// Where the data decides the path, every block has its own.
constexpr std::size_t most_paths_sampled = 8;

bool is_followed_whole(const TracedLaunch& traced) {
  return traced.order.is_whole() && traced.launch.blocks.size() <= most_blocks_followed_whole;
}

// The first two, the last, and the first to take each path.
std::set<std::uint64_t> blocks_by_path(const TracedLaunch& traced) {
  const std::vector<RecordedBlock>& kept = traced.launch.blocks;
  std::set<std::uint64_t> blocks{kept.front().index, kept[std::min<std::size_t>(kept.size() - 1, 1)].index,
                                 kept.back().index};
  std::set<std::uint64_t> paths;
  for (std::size_t k = 0; k < kept.size() && paths.size() < most_paths_sampled; ++k) {
    const std::uint64_t block = kept[k].index;
    const replay::WarpRange warps = *traced.order.warps_of(block);
    std::uint64_t path = 0;
    for (std::uint32_t warp = warps.first; warp < warps.end; ++warp) {
      for (const std::uint32_t index : traced.order.history(warp)) {
        const replay::RecordSlice& slice = traced.order.slice(index);
        path = (path + ((std::uint64_t{traced.order.site_index(slice.tick)} << warp_size) | slice.lanes)) *
               0x9e3779b97f4a7c15;
      }
    }
    if (paths.insert(path).second) blocks.insert(block);
  }
  return blocks;
}

// Two blocks that read the same element: they may count it twice, or show that this is no reduction.
void add_overlapping_blocks(const TracedLaunch& traced, unsigned region, std::set<std::uint64_t>& blocks) {
  std::vector<std::uint32_t> readers(traced.array_at(address_in(region))->length(), no_index);
  for_each_element(traced, SiteKind::load, region, [&](std::uint64_t element, ThreadEvent event) {
    const std::uint32_t block = traced.block_of(event.lane);
    const std::uint32_t other = std::exchange(readers[element], block);
    if (other == no_index || other == block) return true;
    blocks.insert({traced.launch.blocks[block].index, traced.launch.blocks[other].index});
    return false;
  });
}

// The blocks that are not kept may read all of the span, unless that would repeat what a kept one reads.
void add_unrecorded_reads(const TracedLaunch& traced, unsigned region, std::vector<bool>& read) {
  const ScreenedSpan span = screened_span(traced, SiteKind::load, region);
  std::vector<bool> is_recorded(read.size());
  for_each_element(traced, SiteKind::load, region, [&](std::uint64_t element, ThreadEvent) {
    is_recorded[element] = span.has_no_repeats;
    return true;
  });
  for (std::uint64_t element = span.first; element < std::min<std::uint64_t>(span.end, read.size());
       ++element) {
    if (!is_recorded[element]) read[element] = true;
  }
}

}  // namespace

std::optional<FlowSample> sample_sorts(const replay::Replay& replay, const LaunchSequence& sequence,
                                       bool with_ends) {
  FlowSample sample;
  for (std::uint32_t launch = sequence.first; launch < sequence.end; ++launch) {
    const TracedLaunch traced(replay, launch);
    std::set<std::uint64_t> ends;
    if (with_ends) ends = {0, 1, traced.launch.config.grid.count() - 1};
    std::optional<std::vector<StandIn>> stand_ins = find_stand_ins(traced, ends);
    if (!stand_ins && is_followed_whole(traced)) continue;
    if (!stand_ins) return std::nullopt;
    for (const StandIn& stand_in : *stand_ins) sample.blocks[launch].insert(stand_in.block);
    sample.stand_ins[launch] = std::move(*stand_ins);
  }
  return sample;
}

FlowSample sample_blocks(const replay::Replay& replay, const LaunchSequence& sequence) {
  FlowSample sample;
  for (std::uint32_t launch = sequence.first; launch < sequence.end; ++launch) {
    const TracedLaunch traced(replay, launch);
    if (is_followed_whole(traced)) continue;
    std::set<std::uint64_t>& blocks = sample.blocks[launch] = blocks_by_path(traced);
    std::set<unsigned> regions = traced.order.regions().read;
    if (!traced.order.is_whole()) {
      for (const SiteTotal& total : traced.launch.screening->totals) regions.insert(total.region);
    }
    std::erase_if(regions, [&](unsigned region) {
      return region - first_device_region >= replay.trace().arrays.size();
    });
    for (const unsigned region : regions) add_overlapping_blocks(traced, region, blocks);
    for (const unsigned region : regions) {
      // The flow takes the blocks in turn, so it does not show what they hand to one another.
      const bool is_handed_over = traced.order.regions().written.contains(region) &&
                                  std::ranges::any_of(traced.kernel.sites, is_ordered);
      std::vector<bool>& read = sample.read_elsewhere[region];
      read.resize(traced.array_at(address_in(region))->length());
      std::uint32_t block = no_index;
      bool is_hidden = false;
      for_each_element(traced, SiteKind::load, region, [&](std::uint64_t element, ThreadEvent event) {
        if (std::exchange(block, traced.block_of(event.lane)) != traced.block_of(event.lane))
          is_hidden = is_handed_over || !blocks.contains(traced.launch.blocks[block].index);
        if (is_hidden) read[element] = true;
        return true;
      });
      if (!traced.order.is_whole()) add_unrecorded_reads(traced, region, read);
    }
  }
  return sample;
}

std::uint64_t count_events(const replay::ExecutionOrder& order, replay::WarpRange warps) {
  std::uint64_t events = 0;
  for (std::uint32_t warp = warps.first; warp < std::min(warps.end, order.warp_count()); ++warp) {
    for (const std::uint32_t index : order.history(warp))
      events += static_cast<std::uint64_t>(std::popcount(order.slice(index).lanes));
  }
  return events;
}

}  // namespace warpwalk::findings
