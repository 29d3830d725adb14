// Each word keeps its last plain writes, and the reads and atomics since them. A plain write conflicts with
// everything, so whatever it does not race with can be forgotten.
#include "visualizer/findings/race_search.hpp"

#include <deque>
#include <set>
#include <utility>

#include "visualizer/findings/guesses.hpp"
#include "visualizer/replay/accesses.hpp"

namespace warpwalk {
namespace {

// Into the searcher's entries. 0 ends a list.
using Link = std::uint32_t;

struct Entry {
  Act act;
  Link next = 0;  // The one before it.
  std::uint32_t value = 0;
  ByteMask bytes = 0;
  // Of the list from here on. Atomics can race with each other only if both hold.
  bool has_block_scope = false;
  bool has_several_blocks = false;
};

struct History {
  Link writes = 0;
  Link reads = 0;
  Link atomics = 0;
};

std::uint32_t bits_of(ByteMask bytes) {
  std::uint32_t bits = 0;
  for (std::uint32_t k = 0; k < word_size; ++k) bits |= has_lane(bytes, k) ? 0xffU << (8 * k) : 0;
  return bits;
}

class Searcher {
 public:
  Searcher(const Scene& scene, Acquiring acquiring, const std::function<void(const Race&)>& report)
      : scene_(scene), order_(scene, acquiring), guesses_(find_guesses(scene.kernel)), report_(report) {}

  bool run(std::uint64_t budget) {
    const std::set<unsigned> written = written_regions();
    for (std::uint32_t beat = 0; beat < scene_.order.beat_count(); ++beat) {
      if ((entries_.size() * sizeof(Entry)) + histories_.bytes() + order_.bytes() > budget) return false;
      order_.synchronise(beat);
      unsigned region = 0;
      const Array* array = nullptr;
      for_each_access(scene_.order, beat, {}, [&](const LaneAccess& access) {
        if (region_of(access.address) != region) {
          region = region_of(access.address);
          array = written.contains(region) ? scene_.array_at(access.address) : nullptr;
        }
        if (array != nullptr && array->space != Space::local && !access.skipped) judge(beat, access, *array);
      });
    }
    return true;
  }

 private:
  [[nodiscard]] std::set<unsigned> written_regions() const {
    std::set<unsigned> regions;
    for (std::uint32_t beat = 0; beat < scene_.order.beat_count(); ++beat) {
      const SiteKind kind = scene_.order.site(beat).kind;
      if (kind != SiteKind::store && kind != SiteKind::atomic) continue;
      unsigned last = 0;
      scene_.order.for_each_warp(beat, {}, [&](std::uint32_t, const Record& record) {
        for_each_lane(record.lanes, [&](std::uint32_t lane) {
          const unsigned region = region_of(record.columns[column::address][lane]);
          if (std::exchange(last, region) != region) regions.insert(region);
        });
      });
    }
    return regions;
  }

  [[nodiscard]] const Site& site(const Entry& entry) const { return scene_.order.site(entry.act.beat); }

  void judge(std::uint32_t beat, const LaneAccess& access, const Array& array) {
    const Site& here = scene_.order.site(beat);
    const Act act{beat, (access.warp * warp_size) + access.lane};
    const std::uint32_t owner = scene_.owner(array, act.lane);
    const bool is_guess = guesses_[scene_.order.site_index(beat)];
    if (is_atomic(here)) order_.exchange(act, access.address, owner);
    address_ = access.address;
    for_each_word(access.address, size_of(here.scalar), [&](Address word, ByteMask bytes) {
      word_ = word;
      const Bits bits = word >= access.address ? access.bits >> (8 * (word - access.address))
                                               : access.bits << (8 * (access.address - word));
      const Entry entry{act, 0, static_cast<std::uint32_t>(bits), bytes};
      History& history = histories_.at(word, owner);
      if (array.space == Space::shared) forget_before(history, order_.barrier_beat(act.lane));
      const bool is_plain = !is_atomic(here) && !is_guess;
      compare(history.writes, entry, is_plain && here.kind == SiteKind::store);
      if (here.kind != SiteKind::load) compare(history.reads, entry, false);
      compare_with_atomics(history.atomics, entry, is_plain);
      if (!is_plain) return push(history.atomics, entry);
      if (here.kind == SiteKind::load) return push(history.reads, entry);
      for (Link* list : {&history.writes, &history.reads, &history.atomics}) forget(*list, bytes);
      push(history.writes, entry);
    });
  }

  // Takes the bytes that race out of `left`.
  void found(const Entry& old, const Entry& entry, bool may_agree, ByteMask& left) {
    const auto bytes = static_cast<ByteMask>(old.bytes & left);
    report_({old.act, entry.act, address_, word_, bytes,
             may_agree && ((old.value ^ entry.value) & bits_of(bytes)) == 0});
    left &= static_cast<ByteMask>(~bytes);
  }

  void compare(Link list, const Entry& entry, bool may_agree) {
    for (ByteMask left = entry.bytes; list != 0 && left != 0; list = entries_[list].next) {
      const Entry& old = entries_[list];
      if ((old.bytes & left) != 0 && !order_.precedes(old.act, entry.act.lane))
        found(old, entry, may_agree, left);
    }
  }

  [[nodiscard]] bool in_scope(const Entry& a, const Entry& b) const {
    return scene_.block_of(a.act.lane) == scene_.block_of(b.act.lane) ||
           (site(a).scope != Scope::block && site(b).scope != Scope::block);
  }

  // The list runs back through the order in which the atomics took effect. One that comes before `entry` and
  // reads puts the updates that it saw before `entry` too.
  void compare_with_atomics(Link list, const Entry& entry, bool is_plain) {
    const bool writes = site(entry).kind != SiteKind::load;
    observers_.clear();
    ByteMask observed_by_all = 0;
    for (ByteMask left = entry.bytes; list != 0 && left != 0; list = entries_[list].next) {
      const Entry& old = entries_[list];
      const bool crosses_blocks =
          old.has_several_blocks || scene_.block_of(old.act.lane) != scene_.block_of(entry.act.lane);
      if (!is_plain && !(crosses_blocks && (old.has_block_scope || site(entry).scope == Scope::block)))
        return;
      if (!writes && !old.has_block_scope && (left & ~observed_by_all) == 0) return;
      if ((old.bytes & left) == 0) continue;
      const Site& there = site(old);
      const bool old_writes = there.kind != SiteKind::load;
      if (order_.precedes(old.act, entry.act.lane)) {
        const bool adds_nothing = (old.bytes & ~observed_by_all) == 0 && !old.has_block_scope;
        if (there.kind == SiteKind::store || !is_atomic(there) || adds_nothing) continue;
        observers_.push_back(&old);
        if (there.scope != Scope::block) observed_by_all |= old.bytes;
        continue;
      }
      const bool is_observed = old_writes && std::ranges::any_of(observers_, [&](const Entry* observer) {
                                 return (observer->bytes & old.bytes) != 0 && in_scope(old, *observer);
                               });
      if ((writes || old_writes) && !is_observed && (is_plain || !in_scope(old, entry)))
        found(old, entry, false, left);
    }
  }

  void push(Link& list, Entry entry) {
    Entry& head = entries_[list];
    if (list != 0 && head.act.lane == entry.act.lane && head.bytes == entry.bytes &&
        &site(head) == &site(entry)) {
      head.act = entry.act;
      return;
    }
    entry.next = list;
    entry.has_block_scope = head.has_block_scope || site(entry).scope == Scope::block;
    entry.has_several_blocks = head.has_several_blocks || (list != 0 && scene_.block_of(head.act.lane) !=
                                                                            scene_.block_of(entry.act.lane));
    if (free_ == 0) {
      free_ = static_cast<Link>(entries_.size());
      entries_.emplace_back();
    }
    list = std::exchange(free_, entries_[free_].next);
    entries_[list] = entry;
  }

  void forget(Link& list, ByteMask bytes) {
    for (Link* link = &list; *link != 0;) {
      Entry& entry = entries_[*link];
      entry.bytes &= static_cast<ByteMask>(~bytes);
      if (entry.bytes != 0) {
        link = &entry.next;
      } else {
        free_ = std::exchange(*link, std::exchange(entry.next, free_));
      }
    }
  }

  void forget_before(History& history, std::uint32_t beat) {
    for (Link* list : {&history.writes, &history.reads, &history.atomics}) {
      if (*list != 0 && entries_[*list].act.beat < beat) forget(*list, 0xff);
    }
  }

  const Scene& scene_;
  HappensBefore order_;
  std::vector<bool> guesses_;
  const std::function<void(const Race&)>& report_;
  WordMap<History> histories_;
  std::deque<Entry> entries_{Entry{}};
  Link free_ = 0;
  std::vector<const Entry*> observers_;
  Address address_ = 0;
  Address word_ = 0;
};

}  // namespace

bool search_races(const Scene& scene, Acquiring acquiring, std::uint64_t budget,
                  const std::function<void(const Race&)>& report) {
  return Searcher(scene, acquiring, report).run(budget);
}

}  // namespace warpwalk
