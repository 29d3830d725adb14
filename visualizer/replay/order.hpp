// One legal order of a launch's records, as beats. A beat is one site, run by all the lanes that are ready
// for it. It depends on each thread's own sequence alone, not on how the device grouped lanes into records.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "visualizer/replay/paths.hpp"
#include "visualizer/replay/replay.hpp"

namespace warpwalk {

// Some lanes of one record. Here warps are numbered through all of a launch's recorded blocks.
struct Piece {
  std::uint32_t beat = 0;
  std::uint32_t warp = 0;
  std::uint32_t position = 0;  // In the warp's stream.
  LaneMask lanes = 0;
};

struct WarpRange {
  std::uint32_t first = 0;
  std::uint32_t end = no_index;
};

// The regions that a launch's records access. An atomic is in both.
struct Regions {
  std::set<unsigned> read;
  std::set<unsigned> written;

  [[nodiscard]] bool contains(unsigned region) const {
    return read.contains(region) || written.contains(region);
  }
};

struct Beats {
  std::vector<std::uint32_t> sites;
  std::vector<Piece> pieces;                     // By beat, then warp.
  std::vector<LaneMask> cut_short;               // For each warp, the lanes whose records end before they do.
  std::vector<std::set<unsigned>> site_regions;  // For each site, those that it accesses.
  bool waits_for_turns = false;                  // If not, ignoring the turns gives the same beats.
};

// Whether ordered accesses wait for their recorded turns. If not, the beats are those of lanes that stay
// together: alike on every device, and right for counting costs, but not an order that gives the values.
enum class Turns : std::uint8_t { kept, ignored };

// Throws InputError if the records do not fit the kernel.
Beats schedule_beats(const Kernel& kernel, const Paths& paths, const Launch& launch, Turns turns);

class Order {
 public:
  Order(const Trace& trace, const Launch& launch, Turns turns = Turns::kept);

  [[nodiscard]] const Paths& paths() const { return paths_; }
  [[nodiscard]] std::uint32_t beat_count() const { return static_cast<std::uint32_t>(beats_.sites.size()); }
  [[nodiscard]] std::uint32_t site_index(std::uint32_t beat) const { return beats_.sites[beat]; }
  [[nodiscard]] const Site& site(std::uint32_t beat) const { return kernel_->sites[beats_.sites[beat]]; }

  [[nodiscard]] const Regions& regions() const { return regions_; }
  [[nodiscard]] const std::set<unsigned>& regions_at(std::uint32_t beat) const {
    return beats_.site_regions[site_index(beat)];
  }
  [[nodiscard]] bool waits_for_turns() const { return beats_.waits_for_turns; }

  // Whether every block has all its records.
  [[nodiscard]] bool is_whole() const { return whole_; }

  [[nodiscard]] std::uint32_t warp_count() const {
    return static_cast<std::uint32_t>(beats_.cut_short.size());
  }
  [[nodiscard]] std::optional<WarpRange> warps_of(std::uint64_t block) const;  // Absent if not recorded.
  [[nodiscard]] const RecordedBlock& block_of(std::uint32_t warp) const;
  [[nodiscard]] ThreadId thread_of(std::uint32_t warp, std::uint32_t lane) const;
  // `lane` is warp * warp_size + lane.
  [[nodiscard]] ThreadId thread_of(std::uint32_t lane) const {
    return thread_of(lane / warp_size, lane % warp_size);
  }
  [[nodiscard]] LaneMask cut_short(std::uint32_t warp) const { return beats_.cut_short[warp]; }

  [[nodiscard]] std::span<const Piece> pieces(std::uint32_t beat, WarpRange warps = {}) const;

  // A warp's pieces in order, as indexes for piece(): all of them, or those before a beat.
  [[nodiscard]] std::span<const std::uint32_t> history(std::uint32_t warp,
                                                       std::uint32_t end_beat = no_index) const;
  [[nodiscard]] const Piece& piece(std::uint32_t index) const { return beats_.pieces[index]; }

  // The beats that any of these warps take part in, in order.
  [[nodiscard]] std::vector<std::uint32_t> beats_of(WarpRange warps) const;

  void read(const Piece& piece, Record& record) const;

  // Calls visit(warp, record) with all that each warp does in the beat.
  template <typename Visit>
  void for_each_warp(std::uint32_t beat, WarpRange warps, Visit visit) const {
    Record record;
    for (std::span<const Piece> rest = pieces(beat, warps); !rest.empty();) {
      const std::uint32_t warp = rest.front().warp;
      rest = rest.subspan(read_warp(rest, record));
      visit(warp, static_cast<const Record&>(record));
    }
  }

 private:
  // Joins the leading pieces that are of one warp, and returns their number.
  std::size_t read_warp(std::span<const Piece> pieces, Record& record) const;

  const Kernel* kernel_;
  const Launch* launch_;
  Paths paths_;
  Beats beats_;
  Regions regions_;
  std::uint32_t warps_per_block_;
  bool whole_;
  std::vector<std::uint32_t> beat_starts_;
  std::vector<std::uint32_t> history_starts_;
  std::vector<std::uint32_t> histories_;
};

// For each lane of a branch's record, the site that it goes to; for other records, the next site.
inline std::uint32_t site_after(const Site& site, const Record& record, std::uint32_t lane) {
  const bool taken = site.kind == SiteKind::branch && record.columns[column::value][lane] != 0;
  return taken ? site.target : record.site + 1;
}

}  // namespace warpwalk
