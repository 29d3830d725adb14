// Who last touched each cell of an array: enough to tell that an access conflicts with an earlier one, with
// no barrier of the block or of the whole warp between them.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <vector>

#include "kernels/trace/records.hpp"

namespace warpwalk::screening {

enum class Touch : std::uint8_t { none, load, store, atomic };

// The smallest group that holds all the threads that a stamp stands for.
enum class Breadth : std::uint8_t { thread, warp, block, grid };

// One store, or some loads or atomics that nothing orders among themselves. It names the first.
struct Stamp {
  std::uint32_t lane = 0;
  std::uint32_t tick = 0;
  std::uint32_t extra = 0;  // A store's value; otherwise a lane that gives it its breadth.
  std::uint32_t site : 27 = 0;
  Touch touch : 2 = Touch::none;
  Breadth breadth : 2 = Breadth::thread;
  bool has_next : 1 = false;  // In the next plane, of another touch.
};

// A warp at one access.
struct Accessor {
  std::uint32_t site = 0;
  Touch touch = Touch::load;
  bool atomics_conflict = false;  // Between blocks, since some have block scope.
  std::uint32_t first_lane = 0;
  std::uint32_t block_first_lane = 0;
  std::uint32_t lanes_per_block = 0;
  std::uint32_t tick = 0;
  // Of the last barriers that order this memory.
  std::uint32_t block_tick = 0;
  std::uint32_t warp_tick = 0;

  [[nodiscard]] Breadth distance_to(std::uint32_t lane) const {
    if (lane - first_lane < warp_size) return Breadth::warp;
    return lane - block_first_lane < lanes_per_block ? Breadth::block : Breadth::grid;
  }
};

struct Conflict {
  std::uint32_t earlier_lane = 0;
  std::uint32_t earlier_site = 0;
  std::uint32_t later_lane = 0;
  bool same_value = false;
};

class ShadowArray {
 public:
  // Makes its cells no larger than a scalar of `size` bytes, and gives the log of their size.
  int fit_cells_to(std::uint32_t size) {
    while ((1U << cell_bits_) > size) halve_cells();
    return cell_bits_;
  }

  // `partner` is another lane that makes the same access, or else `lane`. Calls found(conflict) for each
  // conflict. Gives whether a store or an atomic had touched the cell.
  template <typename Found>
  [[gnu::always_inline]] bool touch(std::uint64_t cell, const Accessor& who, std::uint32_t lane,
                                    std::uint32_t partner, std::uint32_t value, Found&& found) {
    const Stamp own{lane,
                    who.tick,
                    who.touch == Touch::store ? value : partner,
                    who.site & most_sites,
                    who.touch,
                    partner == lane ? Breadth::thread : Breadth::warp};
    Stamp& first = at(0, cell);
    if (first.touch == Touch::none) {
      first = own;
      return false;
    }
    bool is_written = false;
    Stamp* alike = nullptr;
    Stamp* stamp = &first;
    std::size_t plane = 0;
    for (;; stamp = &at(++plane, cell)) {
      is_written = is_written || stamp->touch != Touch::load;
      const bool commutes = stamp->touch == who.touch && who.touch != Touch::store;
      if (commutes) alike = stamp;
      if (commutes ? who.atomics_conflict && reach_of(*stamp, who) == Breadth::grid
                   : !precedes(*stamp, who, own))
        found(conflict_of(*stamp, who, own));
      if (!stamp->has_next) break;
    }
    if (who.touch == Touch::store) {
      first = own;
    } else if (alike != nullptr) {
      absorb(*alike, who, own);
    } else {
      stamp->has_next = true;
      at(plane + 1, cell) = own;
    }
    return is_written;
  }

  // The lane of the last store to that byte, or else of an atomic. no_index if there was none.
  std::uint32_t writer_of(std::uint64_t offset);

  // Keeps its room, if its cells are still words.
  void clear();
  [[nodiscard]] std::uint64_t bytes() const { return pages_ * sizeof(Page); }

 private:
  static constexpr std::uint32_t most_sites = (1U << 27) - 1;
  static constexpr int word_bits = 2;
  static constexpr std::uint64_t page_cells = 256;
  using Page = std::array<Stamp, page_cells>;
  using Plane = std::vector<std::unique_ptr<Page>>;

  static Breadth reach_of(const Stamp& stamp, const Accessor& who) {
    return std::max(stamp.breadth, who.distance_to(stamp.lane));
  }

  static bool precedes(const Stamp& stamp, const Accessor& who, const Stamp& own) {
    const Breadth reach = reach_of(stamp, who);
    if (reach != Breadth::grid && stamp.tick < who.block_tick) return true;
    return reach == Breadth::warp &&
           (stamp.tick < who.warp_tick ||
            (stamp.lane == own.lane && stamp.breadth == Breadth::thread && own.breadth == Breadth::thread));
  }

  static void absorb(Stamp& stamp, const Accessor& who, Stamp own) {
    if (precedes(stamp, who, own)) {
      own.has_next = stamp.has_next;
      stamp = own;
    } else if (const Breadth reach = reach_of(stamp, who); reach > stamp.breadth) {
      stamp.breadth = reach;
      stamp.extra = own.lane == stamp.lane ? own.extra : own.lane;
    }
  }

  static Conflict conflict_of(const Stamp& stamp, const Accessor& who, const Stamp& own);

  Stamp& at(std::size_t plane, std::uint64_t cell) {
    const Plane& pages = planes_[plane];
    const std::uint64_t number = cell / page_cells;
    Page& page = number < pages.size() && pages[number] ? *pages[number] : add_page(plane, number);
    return page[cell % page_cells];
  }

  Page& add_page(std::size_t plane, std::uint64_t number);
  void halve_cells();

  std::array<Plane, 3> planes_;  // Most cells need only the first.
  std::uint64_t pages_ = 0;
  int cell_bits_ = word_bits;
};

}  // namespace warpwalk::screening
