// Each word keeps its last plain writes, and the reads and atomics since them. A plain write conflicts with
// everything, so whatever it does not race with can be forgotten.
#include "kernels/screening/race_search.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <unordered_map>
#include <utility>
#include <vector>

namespace warpwalk::screening {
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
  std::uint32_t site = 0;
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

bool is_in_shared(Address address) { return region_of(address) >= first_launch_region; }

}  // namespace

class RaceSearch::Histories {
 public:
  Histories(const LaunchShape& shape, std::function<void(const Race&)> report)
      : shape_(shape), cas_loads_(find_cas_loads(shape.kernel)), report_(std::move(report)) {}

  [[nodiscard]] std::uint64_t bytes() const {
    return (entries_.size() * sizeof(Entry)) + global_.bytes() + shared_bytes_;
  }
  [[nodiscard]] std::uint64_t steps() const { return long_walk_steps_; }

  void end_block(std::uint32_t block) {
    auto words = shared_.extract(block);
    if (words.empty()) return;
    words.mapped().for_each([&](History& history) { forget_before(history, no_index); });
    shared_bytes_ -= words.mapped().bytes();
  }

  void judge(const ScalarAccess& access, const HappensBefore& order) {
    const Site& here = shape_.kernel.sites[access.site];
    const bool is_plain = !is_atomic(here) && !cas_loads_[access.site];
    order_ = &order;
    address_ = access.address;
    for_each_word(access.address, size_of(here.scalar), [&](Address word, ByteMask bytes) {
      word_ = word;
      const Bits bits = word >= access.address ? access.bits >> (8 * (word - access.address))
                                               : access.bits << (8 * (access.address - word));
      const Entry entry{access.event, access.site, static_cast<std::uint32_t>(bits), bytes};
      History& history = history_of(word, access.event.lane);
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

 private:
  [[nodiscard]] const Site& site(const Entry& entry) const { return shape_.kernel.sites[entry.site]; }

  History& history_of(Address word, std::uint32_t lane) {
    if (!is_in_shared(word)) return global_.at(word, 0);
    WordMap<History>& words = shared_[shape_.block_of(lane)];
    shared_bytes_ -= words.bytes();
    History& history = words.at(word, 0);
    shared_bytes_ += words.bytes();
    forget_before(history, order_->barrier_tick(lane));
    return history;
  }

  // Takes the bytes that race out of `left`.
  void found(const Entry& old, const Entry& entry, bool may_agree, ByteMask& left) {
    const auto bytes = static_cast<ByteMask>(old.bytes & left);
    report_({old.event, entry.event, address_, word_, bytes,
             may_agree && ((old.value ^ entry.value) & bits_of(bytes)) == 0, old.site, entry.site});
    left &= static_cast<ByteMask>(~bytes);
  }

  // Calls visit(old), newest first, until it gives the link 0. It leaves out the end of the list that came
  // before the last barrier of the lane's block, which only the first thread to get there has to look at.
  template <typename Visit>
  void walk(Link list, std::uint32_t lane, Visit visit) {
    const std::uint32_t block = shape_.block_of(lane);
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
    return shape_.block_of(a.event.lane) == shape_.block_of(b.event.lane);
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
           old.site == entry.site;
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

  const LaunchShape& shape_;
  std::uint64_t long_walk_steps_ = 0;
  const HappensBefore* order_ = nullptr;  // For the access at hand.
  std::vector<bool> cas_loads_;
  std::function<void(const Race&)> report_;
  WordMap<History> global_;
  std::unordered_map<std::uint32_t, WordMap<History>> shared_;  // By block.
  std::uint64_t shared_bytes_ = 0;
  std::deque<Entry> entries_{Entry{}};
  Link free_ = 0;
  std::vector<const Entry*> observers_;
  Address address_ = 0;
  Address word_ = 0;
};

RaceSearch::RaceSearch(const LaunchShape& shape, Acquiring acquiring, std::uint64_t budget,
                       std::function<void(const Race&)> report)
    : shape_(shape), budget_(budget), histories_(std::make_unique<Histories>(shape, std::move(report))) {
  orders_.emplace_back(shape, Space::global, acquiring, budget);
  if (std::ranges::any_of(shape.kernel.sites, [](const Site& site) { return site.fences != Fences::all; }))
    orders_.emplace_back(shape, Space::shared, acquiring, budget);
}

RaceSearch::~RaceSearch() = default;

void RaceSearch::pass_block_barrier(std::uint32_t tick, std::uint32_t block, const Site& site) {
  for (HappensBefore& order : orders_) order.pass_block_barrier(tick, block, site);
}

void RaceSearch::meet_in_warp(std::uint32_t tick, std::uint32_t warp, LaneMask mask) {
  for (HappensBefore& order : orders_) order.meet_in_warp(tick, warp, mask);
}

void RaceSearch::leave_warp_barrier(std::uint32_t lane) {
  for (HappensBefore& order : orders_) order.leave_warp_barrier(lane);
}

void RaceSearch::fence(ThreadEvent event, const Site& site) {
  for (HappensBefore& order : orders_) order.fence(event, site);
}

void RaceSearch::end_block(std::uint32_t block) {
  for (HappensBefore& order : orders_) order.end_block(block);
  histories_->end_block(block);
}

// A flag in one memory may order the other.
void RaceSearch::pass_on(const ScalarAccess& access) {
  const Site& site = shape_.kernel.sites[access.site];
  if (site.ordering == Ordering::plain) return;
  const std::uint32_t owner = is_in_shared(access.address) ? shape_.block_of(access.event.lane) : 0;
  for (HappensBefore& order : orders_) {
    if (is_atomic(site)) {
      order.exchange(access.event, site, access.address, owner);
    } else if (site.kind == SiteKind::store) {
      order.overwrite(access.address, owner);
    }
  }
}

void RaceSearch::judge(const ScalarAccess& access) {
  histories_->judge(access, is_in_shared(access.address) ? orders_.back() : orders_.front());
}

bool RaceSearch::is_over_budget() const {
  std::uint64_t bytes = histories_->bytes();
  for (const HappensBefore& order : orders_) {
    if (order.is_over_budget()) return true;
    bytes += order.bytes();
  }
  return std::max(bytes, histories_->steps() * bytes_per_step) > budget_;
}

}  // namespace warpwalk::screening
