#include "kernels/screening/block_sorts.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace warpwalk::screening {
namespace {

// A stencil in three dimensions has 27.
constexpr std::size_t most_sorts = 32;
constexpr std::uint64_t most_sort_numbers = std::uint64_t{1} << 24;
constexpr std::size_t most_sorts_with_strays = 48;

BlockSort part_of(const BlockSort& sort, const std::vector<std::size_t>& members) {
  const auto chosen = [&](const std::vector<std::uint64_t>& all) {
    std::vector<std::uint64_t> some;
    some.reserve(members.size());
    for (const std::size_t member : members) some.push_back(all[member]);
    return some;
  };
  BlockSort part{chosen(sort.blocks)};
  for (const SortAccess& access : sort.accesses)
    part.accesses.push_back({access.site, access.region, chosen(access.firsts)});
  return part;
}

// Whether a block and the two before it in its row are unevenly spaced in some array.
bool is_out_of_step(const BlockSort& sort, std::size_t member, const Dim3& grid) {
  return sort.blocks[member] == sort.blocks[member - 2] + 2 && sort.blocks[member] % grid.x >= 2 &&
         std::ranges::any_of(sort.accesses, [&](const SortAccess& access) {
           return access.firsts[member] + access.firsts[member - 2] != 2 * access.firsts[member - 1];
         });
}

}  // namespace

void BlockSigner::start(std::uint64_t block) {
  signature_ = {block};
  std::iota(hashes_.begin(), hashes_.end(), 0);
}

void BlockSigner::access_global(std::uint32_t warp, const SiteSpan& access, Bits pattern) {
  std::vector<SiteSpan>& spans = signature_.spans;
  const auto is_its_span = [&](const SiteSpan& each) {
    return each.site == access.site && each.region == access.region;
  };
  std::uint32_t& slot = slots_[access.site];
  if (slot >= spans.size() || !is_its_span(spans[slot])) {
    slot = static_cast<std::uint32_t>(std::ranges::find_if(spans, is_its_span) - spans.begin());
    if (slot == spans.size()) spans.push_back(access);
  }
  mix_in(warp, pattern + (Bits{access.site} << 32) + (Bits{access.region} << 16));
  SiteSpan& span = spans[slot];
  span.first = std::min(span.first, access.first);
  span.end = std::max(span.end, access.end);
  span.weights += hashes_[warp];
  span.weighted += hashes_[warp] * access.first;
}

BlockSignature BlockSigner::finish() {
  std::vector<SiteSpan>& spans = signature_.spans;
  std::ranges::sort(spans, {}, [](const SiteSpan& span) { return std::pair{span.site, span.region}; });
  std::uint64_t hash = std::accumulate(hashes_.begin(), hashes_.end(), std::uint64_t{0});
  for (const SiteSpan& span : spans) {
    hash = mixed(hash + span.weighted - (span.weights * span.first));
    if (!span.writes) continue;
    // Where a block meets its own writes, the sites must keep their distance.
    for (const SiteSpan& other : spans) {
      if (other.region == span.region && other.first < span.end && span.first < other.end)
        hash = mixed(mixed(hash + other.site) + other.first - span.first);
    }
  }
  signature_.hash = hash;
  return std::exchange(signature_, {});
}

void BlockSorter::add(const BlockSignature& signature) {
  if (has_too_many_) return;
  BlockSort& sort = sorts_[signature.hash];
  if (sort.blocks.empty()) {
    for (const SiteSpan& span : signature.spans) sort.accesses.push_back({span.site, span.region});
  }
  numbers_held_ += 1 + signature.spans.size();
  has_too_many_ = sorts_.size() > most_sorts || numbers_held_ > most_sort_numbers ||
                  sort.accesses.size() != signature.spans.size();
  if (has_too_many_) return sorts_.clear();
  sort.blocks.push_back(signature.block);
  for (std::size_t k = 0; k < sort.accesses.size(); ++k)
    sort.accesses[k].firsts.push_back(signature.spans[k].first);
}

std::vector<BlockSort> BlockSorter::finish(const Dim3& grid) && {
  std::vector<BlockSort> sorts;
  std::size_t count = sorts_.size();
  for (auto& [hash, sort] : sorts_) {
    std::vector<std::size_t> members(sort.blocks.size());
    std::iota(members.begin(), members.end(), 0);
    std::ranges::sort(members, {}, [&blocks = sort.blocks](std::size_t member) { return blocks[member]; });
    sort = part_of(sort, members);
    std::iota(members.begin(), members.end(), 0);
    // A block that strays may overlap its neighbours. Each becomes a sort of its own, so that it is kept and
    // the finding opens there.
    for (std::size_t member = 2; member + 2 < members.size() && count + 3 <= most_sorts_with_strays;
         ++member) {
      if (!is_out_of_step(sort, member, grid)) continue;
      for (std::size_t near = member - 1; near <= member + 1; ++near) sorts.push_back(part_of(sort, {near}));
      const auto stray = members.begin() + static_cast<std::ptrdiff_t>(member);
      members.erase(stray - 1, stray + 2);
      count += 3;
      break;
    }
    sorts.push_back(part_of(sort, members));
  }
  std::ranges::sort(sorts, {}, [](const BlockSort& sort) { return sort.blocks.front(); });
  return sorts;
}

}  // namespace warpwalk::screening
