#include "visualizer/findings/stand_ins.hpp"

#include <algorithm>
#include <map>

#include "kernels/screening/picks.hpp"

namespace warpwalk::findings {
namespace {

// A block may have been recorded in another run than the one that was screened, and there have drawn another
// ticket from an atomic.
bool is_true_to_its_sort(const TracedLaunch& traced, const std::vector<bool>& picking, const BlockSort& sort,
                         std::size_t member) {
  std::map<std::pair<std::uint32_t, unsigned>, std::uint64_t> firsts;
  const replay::WarpRange warps =
      traced.order.warps_of(sort.blocks[member]).value_or(replay::WarpRange{0, 0});
  Record record;
  for (std::uint32_t warp = warps.first; warp < warps.end; ++warp) {
    for (const std::uint32_t index : traced.order.history(warp)) {
      const replay::RecordSlice& slice = traced.order.slice(index);
      const std::uint32_t site = traced.order.site_index(slice.tick);
      const std::set<unsigned>& regions = traced.order.regions_at(slice.tick);
      if (regions.empty() || *regions.begin() >= first_launch_region ||
          (picking[site] && traced.kernel.sites[site].kind == SiteKind::load))
        continue;
      traced.order.read(slice, record);
      for_each_lane(record.lanes & ~record.skipped, [&](std::uint32_t lane) {
        const Address address = record.columns[column::address][lane];
        if (region_of(address) >= first_launch_region) return;
        const auto offset = static_cast<std::uint64_t>(offset_of(address));
        std::uint64_t& first = firsts.try_emplace({site, region_of(address)}, offset).first->second;
        first = std::min(first, offset);
      });
    }
  }
  return std::ranges::equal(firsts, sort.accesses, [&](const auto& seen, const SortAccess& access) {
    return seen.first == std::pair{access.site, access.region} && seen.second == access.firsts[member];
  });
}

}  // namespace

const SortAccess* StandIn::access(std::uint32_t site, unsigned region) const {
  if (sort == nullptr) return nullptr;
  const auto found = std::ranges::find_if(
      sort->accesses, [&](const SortAccess& each) { return each.site == site && each.region == region; });
  return found == sort->accesses.end() ? nullptr : &*found;
}

std::optional<std::vector<StandIn>> find_stand_ins(const TracedLaunch& traced,
                                                   const std::set<std::uint64_t>& wanted) {
  const std::optional<Screening>& screened = traced.launch.screening;
  if (!screened || !screened->survey || screened->survey->sorts.empty()) return std::nullopt;
  const std::vector<bool> picking = screening::picking_sites(traced.kernel);
  std::vector<StandIn> stand_ins;
  for (const BlockSort& sort : screened->survey->sorts) {
    std::set<std::size_t> followed;
    for (const RecordedBlock& block : traced.launch.blocks) {
      if (!block.complete || (!followed.empty() && !wanted.contains(block.index))) continue;
      const auto found = std::ranges::lower_bound(sort.blocks, block.index);
      if (found == sort.blocks.end() || *found != block.index) continue;
      const auto member = static_cast<std::size_t>(found - sort.blocks.begin());
      if (!is_true_to_its_sort(traced, picking, sort, member)) return std::nullopt;
      if (!followed.empty()) stand_ins.push_back({block.index});
      followed.insert(member);
    }
    if (followed.empty()) return std::nullopt;
    StandIn& first = stand_ins.emplace_back(sort.blocks[*followed.begin()], &sort, *followed.begin());
    for (std::uint32_t member = 0; member < sort.blocks.size(); ++member) {
      if (!followed.contains(member)) first.others.push_back(member);
    }
  }
  std::ranges::sort(stand_ins, {}, &StandIn::block);
  return stand_ins;
}

}  // namespace warpwalk::findings
