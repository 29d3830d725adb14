// Reads each block from barrier to barrier, and between two barriers warp after warp. Stamps rise along this
// walk, so whether an earlier access is ordered before the present one is a test of ranges.
#include "kernels/trace/conflicts.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <set>
#include <utility>

namespace warpwalk::inline trace {
namespace {

// A warp's run between two barriers, then a bit for "and others", then the lane. 0 is no access.
using Stamp = std::uint32_t;
constexpr Stamp and_others = warp_size;
constexpr Stamp stamps_per_run = 2 * warp_size;
constexpr Stamp last_run = no_index - stamps_per_run;

struct ShadowCell {
  Stamp load = 0;
  Stamp store = 0;
  Stamp ordered = 0;
  std::uint32_t stored = 0;
};

class ShadowArray {
 public:
  bool is_shared = false;
  bool is_written = false;
  bool has_conflict = false;
  std::set<std::uint32_t> plain_sites;

  ShadowCell& at(std::uint64_t cell) {
    const std::uint64_t page = cell / page_size;
    if (page >= table_.size()) table_.resize(page + 1);
    if (table_[page] == nullptr) table_[page] = pages_.emplace_back().data();
    return table_[page][cell % page_size];
  }

 private:
  static constexpr std::uint64_t page_size = 32;
  std::vector<ShadowCell*> table_;
  std::deque<std::array<ShadowCell, page_size>> pages_;
};

class ConflictFinder {
 public:
  ConflictFinder(const Kernel& kernel, const LaunchConfig& config, std::span<const Array> own_arrays)
      : kernel_(kernel), config_(config), own_arrays_(own_arrays) {
    for (const Site& site : kernel.sites) {
      const bool stores = site.kind == SiteKind::store;
      const bool writes = stores || site.kind == SiteKind::atomic;
      if (writes && site.recorded) cell_bits_ = std::min(cell_bits_, std::countr_zero(size_of(site.scalar)));
      const bool has_first = writes || site.kind == SiteKind::load || site.kind == SiteKind::warp_barrier;
      columns_needed_.push_back(stores ? column::first_part + site.parts : static_cast<int>(has_first));
    }
  }

  // Loads are followed only in arrays that are written. False if one turned out to be after it was read: the
  // caller then starts again with the arrays found so far.
  bool run(std::span<const RecordedBlock> blocks, std::set<unsigned>& written) {
    written_ = &written;
    for (const RecordedBlock& block : blocks) {
      std::vector<RecordReader> readers(block.warps.begin(), block.warps.end());
      block_start_ = run_ + stamps_per_run;
      for (bool goes_on = true; goes_on;) {
        interval_start_ = run_ + stamps_per_run;
        goes_on = false;
        for (std::uint32_t warp = 0; warp < readers.size(); ++warp)
          goes_on = read_interval(readers[warp], lanes_of_warp(config_, warp)) || goes_on;
      }
      if (missed_loads_) return false;
    }
    return true;
  }

  [[nodiscard]] std::vector<bool> sites() const {
    std::vector<bool> sites;
    for (const auto& [region, array] : arrays_) {
      if (!array.has_conflict) continue;
      sites.resize(kernel_.sites.size());
      for (const std::uint32_t site : array.plain_sites) sites[site] = true;
    }
    return sites;
  }

 private:
  // Up to the first record of a lane that has passed a block barrier. False if the warp has no more.
  bool read_interval(RecordReader& reader, LaneMask present) {
    warp_start_ = run_ + stamps_per_run;
    is_new_run_ = true;
    LaneMask at_barrier = 0;
    for (RecordReader ahead = reader; ahead.next(record_, columns_needed_); reader = ahead) {
      if ((record_.lanes & at_barrier) != 0) return true;
      const Site& site = kernel_.sites[record_.site];
      if (site.kind == SiteKind::barrier) {
        at_barrier |= record_.lanes;
      } else if (site.kind == SiteKind::warp_barrier) {
        is_new_run_ = is_new_run_ || joins_all(present);
      } else if (columns_needed_[record_.site] != 0) {
        follow_record(site);
      }
    }
    return false;
  }

  [[nodiscard]] bool joins_all(LaneMask present) const {
    LaneMask named = record_.lanes;
    for_each_lane(record_.lanes, [&](std::uint32_t lane) { named &= record_.columns[column::mask][lane]; });
    return named == present;
  }

  // Null if no conflict is left to find there.
  ShadowArray* enter(unsigned region, const Site& site) {
    const bool is_own = region >= first_launch_region;
    if (is_own && own_arrays_[region - first_launch_region].space == Space::local) return nullptr;
    const auto [entry, is_new] = arrays_.try_emplace(region);
    ShadowArray& array = entry->second;
    if (is_new) {
      array.is_shared = is_own;
      array.is_written = is_own || written_->contains(region);
    }
    if (site.kind != SiteKind::load && !array.is_written) {
      array.is_written = true;
      written_->insert(region);
      missed_loads_ = missed_loads_ || !is_new;
    }
    if (!is_ordered(site)) array.plain_sites.insert(record_.site);
    if (std::exchange(is_new_run_, false) && run_ < last_run) run_ += stamps_per_run;
    array.has_conflict = array.has_conflict || (array.is_written && run_ >= last_run);
    return array.is_written && !array.has_conflict ? &array : nullptr;
  }

  void follow_record(const Site& site) {
    const std::uint32_t size = size_of(site.scalar);
    const bool ordered = is_ordered(site);
    unsigned region = 0;
    ShadowArray* array = nullptr;
    for_each_lane(record_.lanes & ~record_.skipped, [&](std::uint32_t lane) {
      const Address address = record_.columns[column::address][lane];
      if (region_of(address) != region) array = enter(region = region_of(address), site);
      if (array == nullptr) return;
      const auto offset = static_cast<std::uint64_t>(offset_of(address));
      for (std::uint32_t byte = 0; byte < size * site.parts; byte += 1U << cell_bits_) {
        ShadowCell& cell = array->at((offset + byte) >> cell_bits_);
        const auto is_apart = [&](Stamp earlier) { return !precedes(earlier, lane, array->is_shared); };
        const auto add_to = [&](Stamp& stamp) { stamp = is_apart(stamp) ? stamp | and_others : run_ + lane; };
        bool conflicts = false;
        if (ordered) {
          conflicts = is_apart(cell.store) || is_apart(cell.load);
          add_to(cell.ordered);
        } else if (site.kind == SiteKind::load) {
          conflicts = is_apart(cell.store) || is_apart(cell.ordered);
          add_to(cell.load);
        } else {
          const Bits part = record_.columns[column::first_part + (byte / size)][lane];
          const auto value =
              static_cast<std::uint32_t>(truncate(part >> (8 * (byte % size)), 1U << cell_bits_));
          // Stores of one value leave it in any order.
          conflicts =
              is_apart(cell.load) || is_apart(cell.ordered) || (is_apart(cell.store) && cell.stored != value);
          add_to(cell.store);
          cell.stored = value;
        }
        array->has_conflict = array->has_conflict || conflicts;
      }
    });
  }

  // Of several accesses that nothing orders, a cell keeps the first: if that one precedes, they all do.
  [[nodiscard]] bool precedes(Stamp earlier, std::uint32_t lane, bool is_shared) const {
    if (earlier < interval_start_) return earlier == 0 || is_shared || earlier >= block_start_;
    return earlier == run_ + lane || (earlier >= warp_start_ && earlier < run_);
  }

  const Kernel& kernel_;
  const LaunchConfig& config_;
  std::span<const Array> own_arrays_;
  int cell_bits_ = 2;  // Every write covers whole cells.
  std::vector<std::uint8_t> columns_needed_;
  std::map<unsigned, ShadowArray> arrays_;
  std::set<unsigned>* written_ = nullptr;
  bool missed_loads_ = false;
  Stamp block_start_ = 0;
  Stamp interval_start_ = 0;
  Stamp warp_start_ = 0;
  Stamp run_ = 0;
  bool is_new_run_ = true;
  Record record_;
};

}  // namespace

std::vector<bool> find_conflicting_sites(const Kernel& kernel, const LaunchConfig& config,
                                         std::span<const Array> own_arrays,
                                         std::span<const RecordedBlock> blocks) {
  for (std::set<unsigned> written;;) {
    ConflictFinder finder(kernel, config, own_arrays);
    if (finder.run(blocks, written)) return finder.sites();
  }
}

}  // namespace warpwalk::inline trace
