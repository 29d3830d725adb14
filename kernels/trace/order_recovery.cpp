// A depth-first search over the interleavings of the warps' records. A write may not destroy the last copy of
// a value that some load has yet to read, which leaves few choices.
#include "kernels/trace/order_recovery.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "kernels/trace/conflicts.hpp"

namespace warpwalk::inline trace {
namespace {

constexpr std::size_t most_lane_moves = 1 << 20;
constexpr std::uint64_t most_search_steps = 1 << 22;

// One scalar that one lane moves. `read` and `written` are numbers for a value in its cell.
struct LaneMove {
  std::uint32_t cell = 0;
  std::uint32_t lane = 0;
  Bits order = 0;  // As recorded, for an ordered access.
  std::uint32_t read = no_index;
  std::uint32_t written = no_index;
  std::uint32_t survives = 0;
};

// A record, as a range of lane moves.
struct RecordMove {
  std::uint32_t first = 0;
  std::uint32_t end = 0;
  std::uint32_t barriers = 0;  // That its warp has passed.
  bool is_ordered = false;
  std::uint32_t place = 0;  // In the order found.
};

struct SearchCell {
  // The lane moves that wrote it last. Of several in one record, the next load tells which survived.
  std::uint32_t first = 0;
  std::uint32_t end = 0;
  std::vector<Bits> orders;  // Of its ordered accesses, rising.
  std::uint32_t orders_done = 0;
};

class OrderRecovery {
 public:
  OrderRecovery(Trace& trace, std::size_t number, std::vector<bool> conflicts)
      : trace_(trace),
        number_(number),
        launch_(trace.launches[number]),
        sites_(trace.kernels[launch_.kernel].sites),
        conflicts_(std::move(conflicts)),
        per_block_(launch_.config.warps_per_block()) {}

  bool run() {
    for (std::uint32_t warp = 0; warp < launch_.blocks.size() * per_block_; ++warp) {
      if (!read_warp(warp)) return false;
    }
    if (!add_both_ends() || !(search(false) || search(true))) return false;
    for (std::uint32_t warp = 0; warp < moves_.size(); ++warp) renumber(warp);
    return true;
  }

 private:
  using CellKey = std::tuple<std::uint32_t, Address, std::uint32_t>;  // Owner, address and size.

  Bytes& stream_of(std::uint32_t warp) { return launch_.blocks[warp / per_block_].warps[warp % per_block_]; }
  [[nodiscard]] bool takes_part(const Record& record) const {
    return conflicts_[record.site] || is_ordered(sites_[record.site]);
  }

  std::uint32_t value_in(std::uint32_t cell, Bits bits) {
    const auto [entry, is_new] =
        values_.try_emplace({cell, bits}, static_cast<std::uint32_t>(values_.size()));
    if (is_new) {
      reads_left_.push_back(0);
      writes_left_.push_back(0);
    }
    return entry->second;
  }

  void add(const LaneMove& move) {
    if (move.read != no_index) ++reads_left_[move.read];
    if (move.written != no_index) ++writes_left_[move.written];
    lanes_.push_back(move);
  }

  void add_lane(const Record& record, std::uint32_t warp, std::uint32_t lane) {
    const Site& site = sites_[record.site];
    const std::uint32_t size = size_of(site.scalar);
    const Address address = record.columns[column::address][lane];
    const Space space = find_array(trace_, launch_, address)->space;
    if (space == Space::local) return;
    for (std::uint32_t part = 0; part < site.parts; ++part) {
      const CellKey key{space == Space::shared ? warp / per_block_ : 0, address + (part * size), size};
      LaneMove move{keys_.try_emplace(key, static_cast<std::uint32_t>(keys_.size())).first->second, lane};
      cells_.resize(keys_.size());
      const auto value = [&](std::size_t k) {
        return value_in(move.cell, truncate(record.columns[k][lane], size));
      };
      if (site.kind != SiteKind::store) move.read = value(column::first_part + part);
      if (site.kind != SiteKind::load)
        move.written = value(site.kind == SiteKind::atomic ? column::new_value : column::first_part + part);
      if (is_ordered(site))
        cells_[move.cell].orders.push_back(move.order = record.columns[order_column(site)][lane]);
      add(move);
    }
  }

  [[nodiscard]] std::uint32_t lane_count() const { return static_cast<std::uint32_t>(lanes_.size()); }

  bool read_warp(std::uint32_t warp) {
    std::vector<RecordMove>& moves = moves_.emplace_back();
    std::uint32_t barriers = 0;
    LaneMask at_barrier = 0;
    Record record;
    for (RecordReader reader(stream_of(warp)); reader.next(record) && lanes_.size() <= most_lane_moves;) {
      if ((record.lanes & at_barrier) != 0) {
        ++barriers;
        at_barrier = 0;
      }
      if (sites_[record.site].kind == SiteKind::barrier) at_barrier |= record.lanes;
      if (!takes_part(record)) continue;
      const std::uint32_t first = lane_count();
      for_each_lane(record.lanes & ~record.skipped,
                    [&](std::uint32_t lane) { add_lane(record, warp, lane); });
      std::ranges::stable_sort(std::span(lanes_).subspan(first), {},
                               [](const LaneMove& move) { return std::pair(move.order, move.cell); });
      moves.push_back({first, lane_count(), barriers, is_ordered(sites_[record.site])});
    }
    return lanes_.size() <= most_lane_moves;
  }

  // What each cell held before, as a write, and what it is left with, as a read.
  bool add_both_ends() {
    std::vector<LaneMove> last_reads;
    std::pair<std::uint32_t, Address> free_from;
    for (const auto& [key, cell] : keys_) {
      const auto [owner, address, size] = key;
      if (std::pair(owner, address) < free_from) return false;  // Accesses of several widths overlap.
      free_from = {owner, address + size};
      Bits initial = truncate(0x0101010101010101 * Bits{unwritten_byte}, size);
      if (region_of(address) < first_launch_region) {
        const std::uint32_t array = region_of(address) - first_device_region;
        const Contents& before = contents_before(trace_, array, number_);
        const Contents& after = contents_after(trace_, array, number_ + 1);
        const auto offset = static_cast<std::uint64_t>(offset_of(address));
        if (!before.holds(offset, size) || !after.holds(offset, size)) return false;
        initial = read_bits(before.bytes, offset, size);
        last_reads.push_back({.cell = cell, .read = value_in(cell, read_bits(after.bytes, offset, size))});
      }
      std::ranges::sort(cells_[cell].orders);
      cells_[cell].first = lane_count();
      lanes_.push_back({.cell = cell, .written = value_in(cell, initial)});
      cells_[cell].end = lane_count();
    }
    result_.first = lane_count();
    for (const LaneMove& move : last_reads) add(move);
    result_.end = lane_count();
    return true;
  }

  void set(std::uint32_t& variable, std::uint32_t value) {
    undo_.emplace_back(&variable, variable);
    variable = value;
  }

  void undo_to(std::size_t size) {
    for (; undo_.size() > size; undo_.pop_back()) *undo_.back().first = undo_.back().second;
  }

  bool read(const LaneMove& move) {
    SearchCell& cell = cells_[move.cell];
    for (std::uint32_t k = cell.first; k < cell.end; ++k) {
      if (lanes_[k].written != move.read) continue;
      set(lanes_[k].survives, 1);
      set(cell.first, k);
      set(cell.end, k + 1);
      set(reads_left_[move.read], reads_left_[move.read] - 1);
      return true;
    }
    return false;
  }

  bool write(std::uint32_t first, std::uint32_t end) {
    SearchCell& cell = cells_[lanes_[first].cell];
    for (std::uint32_t k = cell.first; k < cell.end; ++k) {
      if (reads_left_[lanes_[k].written] > 0 && writes_left_[lanes_[k].written] == 0) return false;
    }
    for (std::uint32_t k = first; k < end; ++k)
      set(writes_left_[lanes_[k].written], writes_left_[lanes_[k].written] - 1);
    set(cell.first, first);
    set(cell.end, end);
    return true;
  }

  // On failure the caller undoes what was done.
  bool make(const RecordMove& record) {
    for (std::uint32_t k = record.first, end = k + 1; k < record.end; k = end++, ++steps_) {
      const LaneMove& move = lanes_[k];
      SearchCell& cell = cells_[move.cell];
      if (record.is_ordered && cell.orders[cell.orders_done] != move.order) return false;
      if (record.is_ordered) set(cell.orders_done, cell.orders_done + 1);
      if (move.read != no_index && !read(move)) return false;
      if (move.written == no_index) continue;
      while (!record.is_ordered && end < record.end && lanes_[end].cell == move.cell) ++end;
      if (!write(k, end)) return false;
    }
    return true;
  }

  [[nodiscard]] bool is_done(std::uint32_t warp) const { return next_[warp] == moves_[warp].size(); }

  bool try_warp(std::uint32_t warp, std::uint32_t place) {
    ++steps_;
    if (is_done(warp)) return false;
    RecordMove& move = moves_[warp][next_[warp]];
    for (std::uint32_t other = warp - (warp % per_block_), left = per_block_; left-- > 0; ++other) {
      if (!is_done(other) && moves_[other][next_[other]].barriers < move.barriers) return false;
    }
    move.place = place;
    set(next_[warp], next_[warp] + 1);
    return make(move);
  }

  // Tries the lowest warp first, or the highest.
  bool search(bool backwards) {
    undo_to(0);
    steps_ = 0;
    next_.resize(moves_.size());
    const auto nth = [&](std::uint32_t k) {
      return backwards ? static_cast<std::uint32_t>(moves_.size()) - 1 - k : k;
    };
    std::vector<std::pair<std::uint32_t, std::size_t>>
        path;  // Each a choice, and the size of undo_ before it.
    for (std::uint32_t choice = 0; steps_ < most_search_steps;) {
      while (first_live_ < moves_.size() && is_done(nth(first_live_))) set(first_live_, first_live_ + 1);
      if (first_live_ == moves_.size() && make(result_)) return true;
      choice = std::max(choice, first_live_);
      if (choice < moves_.size()) {
        path.emplace_back(choice, undo_.size());
        if (try_warp(nth(choice), static_cast<std::uint32_t>(path.size()))) {
          choice = 0;
          continue;
        }
      }
      if (path.empty()) return false;
      choice = path.back().first + 1;
      undo_to(path.back().second);
      path.pop_back();
    }
    return false;
  }

  void renumber(std::uint32_t warp) {
    Bytes numbered;
    auto move = moves_[warp].begin();
    Record record;
    for (RecordReader reader(stream_of(warp)); reader.next(record); append_record(numbered, record)) {
      if (!takes_part(record)) continue;
      const std::size_t column = order_column(sites_[record.site]);
      const Bits first = Bits{move->place} * warp_size * max_columns;
      record.column_count = column + 1;
      record.columns.at(column).fill(first);
      for (std::uint32_t k = move->first; k < move->end; ++k) {
        if (move->is_ordered || lanes_[k].survives != 0)
          record.columns.at(column)[lanes_[k].lane] = first + 1 + (k - move->first);
      }
      ++move;
    }
    stream_of(warp) = std::move(numbered);
  }

  const Trace& trace_;
  std::size_t number_;
  Launch& launch_;
  const std::vector<Site>& sites_;
  std::vector<bool> conflicts_;
  std::uint32_t per_block_;
  std::map<CellKey, std::uint32_t> keys_;
  std::vector<SearchCell> cells_;
  std::map<std::pair<std::uint32_t, Bits>, std::uint32_t> values_;
  std::vector<std::uint32_t> reads_left_;  // By value.
  std::vector<std::uint32_t> writes_left_;
  std::vector<LaneMove> lanes_;
  std::vector<std::vector<RecordMove>> moves_;  // By warp.
  RecordMove result_;
  std::vector<std::uint32_t> next_;  // By warp.
  std::vector<std::pair<std::uint32_t*, std::uint32_t>> undo_;
  std::uint32_t first_live_ = 0;  // The choices before it are warps that have ended.
  std::uint64_t steps_ = 0;
};

}  // namespace

void recover_order_of_conflicts(Trace& trace) {
  for (std::size_t number = 0; number < trace.launches.size(); ++number) {
    const Launch& launch = trace.launches[number];
    std::vector<bool> conflicts =
        find_conflicting_sites(trace.kernels[launch.kernel], launch.config, launch.arrays, launch.blocks);
    if (!conflicts.empty()) OrderRecovery(trace, number, std::move(conflicts)).run();
  }
}

}  // namespace warpwalk::inline trace
