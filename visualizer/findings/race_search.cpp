// Each word keeps its last plain writes, and the reads and atomics since them. A plain write conflicts with
// everything, so whatever it does not race with can be forgotten.
#include "visualizer/findings/race_search.hpp"

#include <deque>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "visualizer/replay/accesses.hpp"

namespace warpwalk::findings {
namespace {

// Into the searcher's entries. 0 ends a list.
using Link = std::uint32_t;

// Only longer walks down a list count against the budget.
constexpr std::uint64_t short_walk = 32;

// Of a list from one entry on, so that a search can stop there. It may overstate what is left.
struct Summary {
  ByteMask bytes : word_size = 0;
  ByteMask written : word_size = 0;
  // Atomics can race with each other only if the first two hold.
  bool has_block_scope : 1 = false;
  bool has_several_blocks : 1 = false;
  bool has_several_widths : 1 = false;
};

struct Entry {
  ThreadEvent event;
  std::uint32_t value = 0;
  ByteMask bytes = 0;
  Summary onward;
  Link next = 0;  // The one before it.
  Link leap = 0;  // The same, but past any block-scope atomics from this one's block.
  // A block whose last barrier comes after all the list from here on.
  std::uint32_t settled_for = no_index;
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

// For each site, whether it is the plain load with which a compare-and-swap loop opens. The swap then checks
// that value, so the load does not race with the other threads' swaps.
std::vector<bool> find_cas_loads(const Kernel& kernel) {
  std::vector<bool> cas_loads(kernel.sites.size());
  // The load that each register, and each fixed place on the stack, holds a copy of.
  std::vector<std::uint32_t> registers(kernel.register_count, no_index);
  std::map<Address, std::uint32_t> stack;
  for (std::uint32_t k = 0; k < kernel.sites.size(); ++k) {
    const Site& site = kernel.sites[k];
    std::uint32_t load =
        site.inputs.empty() || site.inputs[0] == no_index ? no_index : registers[site.inputs[0]];
    const bool on_stack = site.address == no_index && region_of(site.fixed_address) >= first_launch_region;
    if (site.operation == Operation::compare_exchange && load != no_index) cas_loads[load] = true;
    if (site.kind == SiteKind::store && on_stack) stack[site.fixed_address] = load;
    if (site.kind == SiteKind::load) {
      const auto kept = on_stack ? stack.find(site.fixed_address) : stack.end();
      load = kept != stack.end() && kept->second != no_index ? kept->second : k;
    } else if (site.kind != SiteKind::compute || site.operation != Operation::copy) {
      load = no_index;
    }
    for (const std::uint32_t reg : site.results) {
      if (reg != no_index) registers[reg] = load;
    }
  }
  return cas_loads;
}

class Searcher {
 public:
  Searcher(const TracedLaunch& traced, Acquiring acquiring, std::uint64_t budget,
           const std::function<void(const Race&)>& report)
      : traced_(traced), budget_(budget), cas_loads_(find_cas_loads(traced.kernel)), report_(report) {
    orders_.emplace_back(traced, Space::global, acquiring, budget);
    if (std::ranges::any_of(traced.kernel.sites, [](const Site& site) { return site.fences != Fences::all; }))
      orders_.emplace_back(traced, Space::shared, acquiring, budget);
  }

  bool run() {
    const std::set<unsigned>& written = traced_.order.regions().written;
    for (std::uint32_t tick = 0; tick < traced_.order.tick_count(); ++tick) {
      for (HappensBefore& order : orders_) order.synchronise(tick);
      bool goes_on = is_within_budget();
      const auto is_written = [&](unsigned each) { return written.contains(each); };
      if (goes_on && std::ranges::none_of(traced_.order.regions_at(tick), is_written)) continue;
      std::uint32_t judged = 0;
      unsigned region = 0;
      const Array* array = nullptr;
      replay::for_each_access(traced_.order, tick, {}, [&](const replay::LaneAccess& access) {
        if (region_of(access.address) != region) {
          region = region_of(access.address);
          array = written.contains(region) ? traced_.array_at(access.address) : nullptr;
        }
        if (!goes_on || array == nullptr || array->space == Space::local || access.skipped) return;
        judge(tick, access, *array);
        if (++judged % warp_size == 0) goes_on = is_within_budget();  // One tick may hold millions.
      });
      if (!goes_on) return false;
    }
    return true;
  }

 private:
  [[nodiscard]] bool is_within_budget() const {
    std::uint64_t bytes = (entries_.size() * sizeof(Entry)) + histories_.bytes();
    for (const HappensBefore& order : orders_) {
      if (order.is_over_budget()) return false;
      bytes += order.bytes();
    }
    return std::max(bytes, long_walk_steps_ * bytes_per_step) <= budget_;
  }

  [[nodiscard]] const Site& site(const Entry& entry) const { return traced_.order.site(entry.event.tick); }

  // A flag in one memory may order the other.
  void pass_on(ThreadEvent event, Address address, std::uint32_t owner) {
    const Site& here = traced_.order.site(event.tick);
    for (HappensBefore& order : orders_) {
      if (is_atomic(here)) {
        order.exchange(event, address, owner);
      } else if (here.kind == SiteKind::store) {
        order.overwrite(address, owner);
      }
    }
  }

  void judge(std::uint32_t tick, const replay::LaneAccess& access, const Array& array) {
    const Site& here = traced_.order.site(tick);
    const ThreadEvent event{tick, (access.warp * warp_size) + access.lane};
    const std::uint32_t owner = traced_.owner(array, event.lane);
    const bool is_cas_load = cas_loads_[traced_.order.site_index(tick)];
    if (here.ordering != Ordering::plain) pass_on(event, access.address, owner);
    order_ = array.space == Space::shared ? &orders_.back() : &orders_.front();
    address_ = access.address;
    for_each_word(access.address, size_of(here.scalar), [&](Address word, ByteMask bytes) {
      word_ = word;
      const Bits bits = word >= access.address ? access.bits >> (8 * (word - access.address))
                                               : access.bits << (8 * (access.address - word));
      const Entry entry{event, static_cast<std::uint32_t>(bits), bytes};
      History& history = histories_.at(word, owner);
      if (array.space == Space::shared) forget_before(history, order_->barrier_tick(event.lane));
      const bool is_plain = !is_atomic(here) && !is_cas_load;
      compare(history.writes, entry, is_plain && here.kind == SiteKind::store);
      if (here.kind != SiteKind::load) compare(history.reads, entry, false);
      compare_with_atomics(history.atomics, entry, is_plain);
      if (!is_plain) return push(history.atomics, entry);
      if (here.kind == SiteKind::load) {
        drop_superseded_read(history.reads, entry);
        return push(history.reads, entry);
      }
      for (Link* list : {&history.writes, &history.reads, &history.atomics}) forget(*list, bytes);
      push(history.writes, entry);
    });
  }

  // Takes the bytes that race out of `left`.
  void found(const Entry& old, const Entry& entry, bool may_agree, ByteMask& left) {
    const auto bytes = static_cast<ByteMask>(old.bytes & left);
    report_({old.event, entry.event, address_, word_, bytes,
             may_agree && ((old.value ^ entry.value) & bits_of(bytes)) == 0});
    left &= static_cast<ByteMask>(~bytes);
  }

  // Calls visit(old), newest first, until it gives the link 0. It leaves out the end of the list that came
  // before the last barrier of the lane's block, which only the first thread to get there has to look at.
  template <typename Visit>
  void walk(Link list, std::uint32_t lane, Visit visit) {
    const std::uint32_t block = traced_.block_of(lane);
    Link settled = 0;
    for (std::uint64_t steps = 0; list != 0 && entries_[list].settled_for != block; ++steps) {
      if (steps >= short_walk) ++long_walk_steps_;
      const Entry& old = entries_[list];
      const Link next = visit(old);
      if (next != old.next || !order_->precedes_block(old.event, lane)) {
        settled = 0;
      } else if (settled == 0) {
        settled = list;
      }
      list = next;
    }
    if (settled != 0) entries_[settled].settled_for = block;
  }

  void compare(Link list, const Entry& entry, bool may_agree) {
    ByteMask left = entry.bytes;
    walk(list, entry.event.lane, [&](const Entry& old) -> Link {
      if ((old.onward.bytes & left) == 0) return 0;
      if ((old.bytes & left) != 0 && !order_->precedes(old.event, entry.event.lane))
        found(old, entry, may_agree, left);
      return old.next;
    });
  }

  [[nodiscard]] bool in_one_block(const Entry& a, const Entry& b) const {
    return traced_.block_of(a.event.lane) == traced_.block_of(b.event.lane);
  }

  [[nodiscard]] bool of_one_width(const Entry& a, const Entry& b) const {
    return size_of(site(a).scalar) == size_of(site(b).scalar);
  }

  [[nodiscard]] bool in_scope(const Entry& a, const Entry& b) const {
    return in_one_block(a, b) || (site(a).scope != Scope::block && site(b).scope != Scope::block);
  }

  // The list runs back through the order in which the atomics took effect. One that comes before `entry` and
  // reads puts the updates that it saw before `entry` too.
  void compare_with_atomics(Link list, const Entry& entry, bool is_plain) {
    const bool writes = site(entry).kind != SiteKind::load;
    const Summary whole = entries_[list].onward;
    const bool all_observe_all =
        !whole.has_several_widths && !(whole.has_block_scope && whole.has_several_blocks);
    observers_.clear();
    ByteMask observed = 0;  // Bytes on which no write further down the list can race.
    ByteMask left = entry.bytes;
    walk(list, entry.event.lane, [&](const Entry& old) -> Link {
      if ((left & (writes ? old.onward.bytes : old.onward.written & ~observed)) == 0) return 0;
      if (!is_plain) {
        const bool crosses_blocks = old.onward.has_several_blocks || !in_one_block(old, entry);
        if (!crosses_blocks || (!old.onward.has_block_scope && site(entry).scope != Scope::block)) return 0;
        if (in_one_block(old, entry) && site(old).scope == Scope::block) return old.leap;
      }
      if ((old.bytes & left) == 0) return old.next;
      const Site& there = site(old);
      const bool old_writes = there.kind != SiteKind::load;
      if (order_->precedes(old.event, entry.event.lane)) {
        if (there.kind != SiteKind::store && is_atomic(there) && (old.bytes & ~observed) != 0) {
          observers_.push_back(&old);
          if (all_observe_all) observed |= old.bytes;
        }
      } else if ((writes || old_writes) && (is_plain || !in_scope(old, entry)) &&
                 !(old_writes && is_observed(old))) {
        found(old, entry, false, left);
      }
      return old.next;
    });
  }

  [[nodiscard]] bool is_observed(const Entry& write) const {
    return std::ranges::any_of(observers_, [&](const Entry* observer) {
      return (observer->bytes & write.bytes) != 0 && of_one_width(write, *observer) &&
             in_scope(write, *observer);
    });
  }

  // Whatever races with the older read races with the newer. This keeps reads under a lock from piling up.
  void drop_superseded_read(Link& list, const Entry& entry) {
    const Entry& head = entries_[list];
    if (list != 0 && (head.bytes & ~entry.bytes) == 0 && order_->precedes(head.event, entry.event.lane))
      unlink(list);
  }

  [[nodiscard]] bool repeats(Link link, const Entry& entry) const {
    const Entry& old = entries_[link];
    return link != 0 && old.event.lane == entry.event.lane && old.bytes == entry.bytes &&
           &site(old) == &site(entry);
  }

  void push(Link& list, Entry entry) {
    // Of a thread's polls, the first is the best observer and the last the likeliest to race.
    if (repeats(list, entry) && repeats(entries_[list].next, entry)) unlink(list);
    const Entry& head = entries_[list];
    const Site& here = site(entry);
    entry.next = entry.leap = list;
    entry.onward = head.onward;
    entry.onward.bytes |= entry.bytes;
    if (here.kind != SiteKind::load) entry.onward.written |= entry.bytes;
    if (here.scope == Scope::block) entry.onward.has_block_scope = true;
    if (list != 0) {
      if (!in_one_block(head, entry)) entry.onward.has_several_blocks = true;
      if (!of_one_width(head, entry)) entry.onward.has_several_widths = true;
      if (in_one_block(head, entry) && site(head).scope == Scope::block) entry.leap = head.leap;
    }
    if (free_ == 0) {
      free_ = static_cast<Link>(entries_.size());
      entries_.emplace_back();
    }
    list = std::exchange(free_, entries_[free_].next);
    entries_[list] = entry;
  }

  void unlink(Link& link) { free_ = std::exchange(link, std::exchange(entries_[link].next, free_)); }

  void forget(Link& list, ByteMask bytes) {
    const auto kept = static_cast<ByteMask>(~bytes);
    Link* link = &list;
    while ((entries_[*link].onward.bytes & bytes) != 0) {
      Entry& entry = entries_[*link];
      entry.bytes &= kept;
      entry.onward.bytes &= kept;
      if (entry.bytes == 0) {
        unlink(*link);
      } else {
        link = &entry.next;
      }
    }
    for (Link at = list; at != *link; at = entries_[at].next) entries_[at].leap = entries_[at].next;
  }

  void forget_before(History& history, std::uint32_t tick) {
    for (Link* list : {&history.writes, &history.reads, &history.atomics}) {
      if (*list != 0 && entries_[*list].event.tick < tick) forget(*list, 0xff);
    }
  }

  const TracedLaunch& traced_;
  std::uint64_t budget_;
  std::uint64_t long_walk_steps_ = 0;
  // For global memory, and for shared memory if some barrier or fence tells the two apart.
  std::vector<HappensBefore> orders_;
  const HappensBefore* order_ = nullptr;  // For the access at hand.
  std::vector<bool> cas_loads_;
  const std::function<void(const Race&)>& report_;
  WordMap<History> histories_;
  std::deque<Entry> entries_{Entry{}};
  Link free_ = 0;
  std::vector<const Entry*> observers_;
  Address address_ = 0;
  Address word_ = 0;
};

}  // namespace

bool search_races(const TracedLaunch& traced, Acquiring acquiring, std::uint64_t budget,
                  const std::function<void(const Race&)>& report) {
  return Searcher(traced, acquiring, budget, report).run();
}

}  // namespace warpwalk::findings
