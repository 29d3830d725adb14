#include "visualizer/findings/unwritten_reads.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "kernels/trace/word_map.hpp"
#include "visualizer/replay/accesses.hpp"
#include "visualizer/replay/cell_index.hpp"

namespace warpwalk::findings {
namespace {

// The tick from which the block's records may lack a write to shared memory that a read should have seen.
std::uint32_t end_of_full_records(const TracedLaunch& traced, std::uint32_t block) {
  if (traced.launch.blocks[block].complete) return no_index;
  if (!traced.launch.stopped) return 0;
  // That is the first barrier to which a thread's records do not reach.
  const replay::WarpRange warps = *traced.order.warps_of(traced.launch.blocks[block].index);
  for (const std::uint32_t tick : traced.order.ticks_of(warps)) {
    if (traced.order.site(tick).kind != SiteKind::barrier) continue;
    for (std::uint32_t warp = warps.first; warp < warps.end; ++warp) {
      LaneMask missing = traced.order.cut_short(warp);
      for (const replay::RecordSlice& slice : traced.order.slices(tick, {warp, warp + 1}))
        missing &= ~slice.lanes;
      if (missing != 0) return tick;
    }
  }
  return no_index;
}

class UnwrittenReadFinder {
 public:
  UnwrittenReadFinder(const TracedLaunch& traced, std::vector<UnwrittenRead>& reads)
      : traced_(traced), reads_(reads) {
    for (std::uint32_t block = 0; block < traced.launch.blocks.size(); ++block)
      judged_until_.push_back(end_of_full_records(traced, block));
    for (const Suspect& suspect : traced.suspects()) {
      if (!suspect.unwritten.empty()) screened_[suspect.at.block] = suspect.unwritten;
    }
  }

  bool run(std::uint64_t budget) {
    for (std::uint32_t tick = 0; tick < traced_.order.tick_count(); ++tick) {
      if (written_.bytes() + (reads_.size() * sizeof(UnwrittenRead)) > budget) return false;
      const auto may_be_at_fault = [&](unsigned region) {
        enter(address_in(region));
        return array_ != nullptr;
      };
      if (std::ranges::none_of(traced_.order.regions_at(tick), may_be_at_fault)) continue;
      replay::for_each_access(traced_.order, tick, {}, [&](const replay::LaneAccess& access) {
        if (region_of(access.address) != region_) enter(access.address);
        if (array_ != nullptr && !access.skipped)
          follow({tick, (access.warp * warp_size) + access.lane}, access);
      });
    }
    return true;
  }

 private:
  void enter(Address address) {
    region_ = region_of(address);
    array_ = traced_.array_at(address);
    given_ = nullptr;
    if (array_ != nullptr && region_ < first_launch_region) {
      // Where blocks were not recorded, only what is still unwritten afterwards surely was, besides what
      // the screening saw.
      const Trace& trace = traced_.replay.trace();
      const std::uint32_t number = region_ - first_device_region;
      given_ = traced_.order.is_whole() ? &contents_before(trace, number, traced_.number)
                                        : &contents_after(trace, number, traced_.number + 1);
    }
    if (array_ != nullptr &&
        (array_->name.empty() || (given_ != nullptr && given_->written.empty() && screened_.empty()) ||
         !traced_.order.regions().read.contains(region_)))
      array_ = nullptr;
  }

  void follow(ThreadEvent event, const replay::LaneAccess& access) {
    const Site& site = traced_.order.site(event.tick);
    const std::uint32_t owner = traced_.owner(*array_, event.lane);
    const bool is_judged =
        site.kind != SiteKind::store &&
        (array_->space != Space::shared || event.tick < judged_until_[traced_.block_of(event.lane)]);
    UnwrittenRead read{event, access.part};
    for_each_word(access.address, size_of(site.scalar), [&](Address word, ByteMask bytes) {
      ByteMask& written = written_.at(word, owner);
      for_each_lane(is_judged ? bytes & ~written : 0, [&](std::uint32_t byte) {
        if (is_missing(word + byte, site, access))
          read.bytes |= static_cast<std::uint8_t>(1U << (word + byte - access.address));
      });
      if (site.kind != SiteKind::load) written |= bytes;
    });
    if (read.bytes != 0) reads_.push_back(read);
  }

  [[nodiscard]] bool was_screened(const Site& site, const replay::LaneAccess& access) const {
    // Another block's atomic may have come first in the screening's run.
    const bool may_be_anothers = traced_.was_screened_apart && site.kind == SiteKind::atomic;
    const std::uint64_t own = traced_.order.block_of(access.warp).index;
    const auto has_it = [&](const auto& reads) {
      return (reads.first == own || may_be_anothers) &&
             std::ranges::binary_search(reads.second, access.address);
    };
    if (std::ranges::none_of(screened_, has_it)) return false;
    // The screening does not say which bytes of the scalar, so the contents do if they can.
    const Contents& before =
        contents_before(traced_.replay.trace(), region_ - first_device_region, traced_.number);
    return !traced_.order.is_whole() ||
           !before.holds(static_cast<std::uint64_t>(offset_of(access.address)), 1);
  }

  // The padding of a struct is copied with it, but holds nothing.
  [[nodiscard]] bool is_missing(Address byte, const Site& site, const replay::LaneAccess& access) const {
    if (given_ != nullptr && given_->is_written(static_cast<std::uint64_t>(offset_of(byte))) &&
        !was_screened(site, access))
      return false;
    bool in_field = false;
    replay::for_each_field(*array_, offset_of(byte), 1, [&](std::int64_t, const Field&) { in_field = true; });
    return in_field;
  }

  const TracedLaunch& traced_;
  std::vector<UnwrittenRead>& reads_;
  std::vector<std::uint32_t> judged_until_;                     // By block, for shared memory.
  std::map<std::uint64_t, std::span<const Address>> screened_;  // Unwritten reads, by block.
  WordMap<ByteMask> written_;
  unsigned region_ = 0;
  const Array* array_ = nullptr;     // Null if no read of it can be at fault.
  const Contents* given_ = nullptr;  // For an array that outlives the launch.
};

}  // namespace

bool find_unwritten_reads(const TracedLaunch& traced, std::uint64_t budget,
                          std::vector<UnwrittenRead>& reads) {
  const bool complete = UnwrittenReadFinder(traced, reads).run(budget);
  std::ranges::sort(reads);
  return complete;
}

}  // namespace warpwalk::findings
