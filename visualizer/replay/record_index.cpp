#include "visualizer/replay/record_index.hpp"

#include "kernels/base/error.hpp"
#include "kernels/trace/events.hpp"
#include "messages/files.hpp"
#include "visualizer/replay/jobs.hpp"
#include "visualizer/replay/paths.hpp"

namespace warpwalk::replay {
namespace {

// Indexes some neighbouring blocks.
class Indexer {
 public:
  Indexer(const Kernel& kernel, const Launch& launch, RecordedOrder turns)
      : kernel_(kernel), launch_(launch), turns_(turns), last_regions_(kernel.sites.size()) {
    index_.site_regions.resize(kernel.sites.size());
  }

  void add_blocks(std::size_t first, std::size_t end) {
    const std::uint32_t warps = launch_.config.warps_per_block();
    first_warp_ = static_cast<std::uint32_t>(first * warps);
    for (const RecordedBlock& block : std::span(launch_.blocks).subspan(first, end - first)) {
      if (block.warps.size() != warps) throw InputError(msg::wrong_warp_count());
      for (std::uint32_t warp = 0; warp < warps; ++warp) {
        add_warp(block.warps[warp], lanes_of_warp(launch_.config, warp));
      }
    }
  }

  // `next` has the blocks that follow.
  void append(Indexer next) {
    const auto outlines = static_cast<std::uint32_t>(index_.outlines.size());
    const auto details = static_cast<std::uint32_t>(index_.details.size());
    for (const std::uint32_t start : next.index_.warp_starts) index_.warp_starts.push_back(outlines + start);
    for (RecordOutline& outline : next.index_.outlines)
      if (kernel_.sites[outline.site].kind != SiteKind::branch && outline.extra != no_index)
        outline.extra += details;
    for (OrderedAccess& access : next.ordered_) access.detail += details;
    index_.conflicting_sites.merge(next.index_.conflicting_sites);
    index_.outlines.insert(index_.outlines.end(), next.index_.outlines.begin(), next.index_.outlines.end());
    index_.details.insert(index_.details.end(), next.index_.details.begin(), next.index_.details.end());
    ordered_.insert(ordered_.end(), next.ordered_.begin(), next.ordered_.end());
    for (std::size_t site = 0; site < kernel_.sites.size(); ++site)
      index_.site_regions[site].merge(next.index_.site_regions[site]);
  }

  RecordIndex finish() && {
    index_.warp_starts.push_back(static_cast<std::uint32_t>(index_.outlines.size()));
    index_.turns = DependencyGraph(ordered_);
    for (std::uint32_t turn = 0; turn < ordered_.size(); ++turn) index_.details[ordered_[turn].detail] = turn;
    return std::move(index_);
  }

 private:
  void add_warp(const Bytes& stream, LaneMask present) {
    if (stream.size() >= no_index) throw InputError(msg::warp_too_long());
    index_.warp_starts.push_back(static_cast<std::uint32_t>(index_.outlines.size()));
    RecordReader reader(stream);
    for (std::size_t position = 0; reader.next(record_); position = reader.position()) {
      const Site& site = checked_site(kernel_, record_);
      if (!site.recorded || (record_.lanes & ~present) != 0) throw InputError(msg::impossible_record());
      index_.outlines.push_back(
          {record_.site, static_cast<std::uint32_t>(position), record_.lanes, extra(site)});
      if (is_access(site.kind)) note_regions();
    }
  }

  void note_regions() {
    unsigned& last = last_regions_[record_.site];
    for_each_lane(record_.lanes & ~record_.skipped, [&](std::uint32_t lane) {
      const unsigned region = region_of(record_.columns[column::address][lane]);
      if (region == last) return;
      last = region;
      index_.site_regions[record_.site].insert(region);
    });
  }

  std::uint32_t extra(const Site& site) {
    if (site.kind == SiteKind::branch) return taken_lanes(record_);
    const auto first = static_cast<std::uint32_t>(index_.details.size());
    if (is_warp_collective(site.kind)) {
      for_each_lane(record_.lanes, [&](std::uint32_t lane) {
        const auto mask = static_cast<LaneMask>(record_.columns[column::mask][lane]);
        index_.details.push_back(has_lane(record_.skipped, lane) ? 0 : mask);
      });
    } else if (takes_turns(site)) {
      if (!is_ordered(site)) index_.conflicting_sites.insert(record_.site);
      const auto size = static_cast<std::uint8_t>(size_of(site.scalar) * site.parts);
      const bool is_plain_load = site.kind == SiteKind::load && !is_ordered(site);
      const LaneValues& orders = record_.columns.at(order_column(site));
      for_each_lane(record_.lanes, [&](std::uint32_t lane) {
        const Address address = record_.columns[column::address][lane];
        if (!has_lane(record_.skipped, lane)) {
          ordered_.push_back({address, orders[lane], owner(address, lane),
                              static_cast<std::uint32_t>(index_.details.size()), size, is_plain_load});
        }
        index_.details.push_back(no_index);
      });
    } else {
      return no_index;
    }
    return first;
  }

  [[nodiscard]] bool takes_turns(const Site& site) const {
    return turns_ == RecordedOrder::kept ? has_order(site, record_)
                                         : turns_ != RecordedOrder::ignored && is_ordered(site);
  }

  [[nodiscard]] std::uint32_t owner(Address address, std::uint32_t lane) const {
    const unsigned own = region_of(address) - first_launch_region;
    if (own >= launch_.arrays.size()) return 0;
    const std::uint32_t warp = first_warp_ + static_cast<std::uint32_t>(index_.warp_starts.size() - 1);
    if (launch_.arrays[own].space == Space::local) return (warp * warp_size) + lane;
    return warp / launch_.config.warps_per_block();
  }

  const Kernel& kernel_;
  const Launch& launch_;
  RecordedOrder turns_;
  std::vector<unsigned> last_regions_;  // By site.
  std::uint32_t first_warp_ = 0;
  RecordIndex index_;
  std::vector<OrderedAccess> ordered_;
  Record record_;
};

}  // namespace

LaneMask taken_lanes(const Record& record) {
  LaneMask taken = 0;
  for (std::uint32_t lane = 0; lane < warp_size; ++lane)
    taken |= static_cast<LaneMask>(record.columns[column::value][lane] != 0) << lane;
  return taken & record.lanes;
}

RecordIndex index_records(const Kernel& kernel, const Launch& launch, RecordedOrder turns) {
  constexpr std::size_t blocks_worth_sharing = 64;
  const std::size_t blocks = launch.blocks.size();
  std::vector parts(blocks < blocks_worth_sharing ? 1 : 4, Indexer(kernel, launch, turns));
  Jobs jobs;
  for (std::size_t k = 0; k < parts.size(); ++k)
    jobs.emplace_back(
        [&, k] { parts[k].add_blocks(k * blocks / parts.size(), (k + 1) * blocks / parts.size()); });
  run_jobs(jobs);
  for (std::size_t k = 1; k < parts.size(); ++k) parts[0].append(std::move(parts[k]));
  return std::move(parts[0]).finish();
}

}  // namespace warpwalk::replay
