#include "tests/visualizer/findings/races/brute_force.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "kernels/base/error.hpp"

namespace warpwalk::tests {
namespace {

using Vertex = std::size_t;

class Graph {
 public:
  Vertex add_node() {
    successors_.emplace_back();
    return successors_.size() - 1;
  }
  void add_edge(Vertex from, Vertex to) { successors_[from].push_back(to); }

  void close() {
    reach_.resize(successors_.size());
    for (Vertex node = 0; node < successors_.size(); ++node) close(node);
  }
  [[nodiscard]] bool leads(Vertex from, Vertex to) const {
    return ((reach_[from][to / 64] >> (to % 64)) & 1) != 0;
  }

 private:
  void close(Vertex node) {
    if (!reach_[node].empty()) return;
    reach_[node].resize((successors_.size() / 64) + 1);
    for (const Vertex next : successors_[node]) {
      close(next);
      reach_[node][next / 64] |= std::uint64_t{1} << (next % 64);
      for (std::size_t k = 0; k < reach_[node].size(); ++k) reach_[node][k] |= reach_[next][k];
    }
    require(!leads(node, node), "happens-before has a cycle");
  }

  std::vector<std::vector<Vertex>> successors_;
  std::vector<std::vector<std::uint64_t>> reach_;
};

struct Event {
  RecordId id;
  const Site* site = nullptr;
  Vertex begin = 0;
  Vertex end = 0;
  LaneMask mask = 0;
  ByteId first_byte;
  std::uint32_t size = 0;  // 0 if it is no access.
  Bits order = 0;
  bool guess = false;

  [[nodiscard]] bool is(SiteKind kind) const { return site->kind == kind; }
  [[nodiscard]] bool reads() const { return is(SiteKind::load) || is(SiteKind::atomic); }
  [[nodiscard]] bool writes() const { return is(SiteKind::store) || is(SiteKind::atomic); }
  [[nodiscard]] bool atomic() const {
    return size != 0 && site->ordering != Ordering::plain && site->ordering != Ordering::is_volatile;
  }
  [[nodiscard]] bool has_order(Ordering half) const {
    return site->ordering == half || site->ordering == Ordering::acquire_release ||
           site->ordering == Ordering::sequential;
  }
};

struct Thread {
  std::vector<Event> events;
  Vertex last = 0;
  std::uint32_t record_count = 0;
};

class Checker {
 public:
  // Each space has a graph of its own, since OpenCL's barriers and fences may order only one.
  Checker(const Trace& trace, Space space, bool updates_acquire, Rule left_out)
      : trace_(trace),
        launch_(trace.launches.at(0)),
        space_(space),
        updates_acquire_(updates_acquire),
        left_out_(left_out) {
    require(!launch_.stopped, "the launch was stopped");
    for (const RecordedBlock& block : launch_.blocks) read_block(block);
    for (const std::vector<Thread>& block : blocks_) {
      add_barriers(block);
      for (const Thread& thread : block) index_accesses(thread);
    }
    for (auto& [cell, history] : histories_) {
      std::ranges::sort(history, {}, &Event::order);
      add_messages(history);
    }
    graph_.close();
  }

  void add_races(AllRaces& found) const {
    for (const auto& [byte, accesses] : by_byte_) {
      if (find_array(trace_, launch_, byte.first)->space != space_) continue;
      for (const Event* a : accesses) {
        if (!a->writes()) continue;
        for (const Event* b : accesses) {
          if (!conflict(*a, *b) || precedes(*a, *b) || precedes(*b, *a)) continue;
          found.bytes.insert(byte);
          found.pairs.insert(std::minmax(a->id, b->id));
        }
      }
    }
  }

 private:
  [[nodiscard]] bool holds(Rule rule) const { return rule != left_out_; }

  [[nodiscard]] bool covers_space(const Event& event, Rule flags) const {
    const Fences fences = event.site->fences;
    const Fences other = space_ == Space::shared ? Fences::global : Fences::shared;
    return (fences != Fences::none && fences != other) || !holds(flags);
  }

  void read_block(const RecordedBlock& block) {
    std::vector<Thread>& threads = blocks_.emplace_back(launch_.config.block.count());
    for (Thread& thread : threads) thread.last = graph_.add_node();
    for (std::uint32_t warp = 0; warp < block.warps.size(); ++warp) {
      RecordReader reader(block.warps[warp]);
      for (Record record; reader.next(record);) {
        for_each_lane(record.lanes, [&](std::uint32_t lane) {
          const std::uint32_t index = (warp * warp_size) + lane;
          const RecordId id{block.index, index, threads[index].record_count++};
          if (!has_lane(record.skipped, lane)) add_event(threads[index], id, record, lane);
        });
      }
    }
  }

  void add_event(Thread& thread, RecordId id, const Record& record, std::uint32_t lane) {
    const Site& site = trace_.kernels[launch_.kernel].sites[record.site];
    Event event{.id = id, .site = &site};
    if (event.reads() || event.writes()) {
      const Address address = record.columns[column::address][lane];
      const Space space = find_array(trace_, launch_, address)->space;
      if (space == Space::local || space == Space::constant) return;
      event.first_byte = {address, space == Space::shared ? id.block : 0};
      event.size = size_of(site.scalar) * site.parts;
      if (is_ordered(site)) event.order = record.columns[order_column(site)][lane];
    } else if (event.is(SiteKind::warp_barrier)) {
      event.mask = static_cast<LaneMask>(record.columns[column::mask][lane]);
    } else if (!event.is(SiteKind::barrier) && !event.is(SiteKind::fence)) {
      return;
    }
    // The programs under test write a compare-and-swap loop and its opening read on one line.
    if (site.operation == Operation::compare_exchange && !thread.events.empty() && holds(Rule::guess)) {
      Event& before = thread.events.back();
      before.guess = before.is(SiteKind::load) && before.site->place == site.place;
    }
    event.begin = event.end = append_node(thread);
    if (event.is(SiteKind::barrier) || event.is(SiteKind::warp_barrier)) event.end = append_node(thread);
    thread.events.push_back(event);
  }

  Vertex append_node(Thread& thread) {
    const Vertex node = graph_.add_node();
    graph_.add_edge(std::exchange(thread.last, node), node);
    return node;
  }

  // A thread's nth barrier meets the nth of the others: in its block, or in its warp with the same mask.
  void add_barriers(const std::vector<Thread>& block) {
    using Group = std::pair<std::uint32_t, LaneMask>;  // With no warp for the whole block.
    std::map<std::pair<Group, int>, std::map<std::uint32_t, const Event*>> meetings;
    for (const Thread& thread : block) {
      std::map<Group, int> passed;
      for (const Event& event : thread.events) {
        const bool of_warp = event.is(SiteKind::warp_barrier);
        if (!of_warp && !event.is(SiteKind::barrier)) continue;
        if (!holds(of_warp ? Rule::warp_barrier : Rule::block_barrier)) continue;
        const Group group{of_warp ? event.id.thread / warp_size : no_index, event.mask};
        meetings[{group, passed[group]++}][event.id.thread] = &event;
      }
    }
    for (const auto& [key, present] : meetings) {
      if (!covers_space(*present.begin()->second, Rule::flags_of_barrier)) continue;
      const auto [warp, mask] = key.first;
      const Vertex meeting = graph_.add_node();
      for (std::uint32_t index = 0; index < block.size(); ++index) {
        if (warp != no_index && (index / warp_size != warp || !has_lane(mask, index % warp_size))) continue;
        if (present.contains(index)) {
          graph_.add_edge(present.at(index)->begin, meeting);
          graph_.add_edge(meeting, present.at(index)->end);
        } else if (holds(warp == no_index ? Rule::ended_before_block_barrier
                                          : Rule::ended_before_warp_barrier)) {
          graph_.add_edge(block[index].last, meeting);
        }
      }
    }
  }

  void index_accesses(const Thread& thread) {
    for (const Event& event : thread.events) {
      for (std::uint32_t k = 0; k < event.size; ++k) {
        by_byte_[{event.first_byte.first + k, event.first_byte.second}].push_back(&event);
      }
      if (event.size != 0 && is_ordered(*event.site)) histories_[event.first_byte].push_back(&event);
    }
  }

  void add_messages(const std::vector<const Event*>& history) {
    for (std::size_t first = 0; first < history.size(); ++first) {
      const Event& write = *history[first];
      if (!write.atomic() || !write.writes()) continue;
      for (std::size_t k = first + 1; k < history.size() && !history[k]->is(SiteKind::store); ++k) {
        if (history[k]->atomic()) add_message(write, *history[k]);
        if (history[k]->writes() && !holds(Rule::later_updates)) break;
      }
    }
  }

  void add_message(const Event& write, const Event& read) {
    const auto wide_enough = [&](const Event& event) {
      return write.id.block == read.id.block || event.site->scope != Scope::block ||
             !holds(Rule::scope_of_order);
    };
    if (!wide_enough(write) || !wide_enough(read)) return;
    const auto is_fence = [&](const Event& event, Ordering half) {
      return event.is(SiteKind::fence) && wide_enough(event) && event.has_order(half) &&
             covers_space(event, Rule::flags_of_fence);
    };

    std::vector<Vertex> releases;
    if (write.has_order(Ordering::release) && holds(Rule::release_order)) releases.push_back(write.begin);
    for (const Event& event : blocks_[write.id.block][write.id.thread].events) {
      if (is_fence(event, Ordering::release) && event.id < write.id && holds(Rule::release_fence))
        releases.push_back(event.begin);
    }
    std::vector<Vertex> acquires;
    if (read.has_order(Ordering::acquire) && holds(Rule::acquire_order)) acquires.push_back(read.end);
    if (read.writes() && updates_acquire_ && holds(Rule::updates_acquire)) acquires.push_back(read.end);
    for (const Event& event : blocks_[read.id.block][read.id.thread].events) {
      if (is_fence(event, Ordering::acquire) && event.id > read.id && holds(Rule::acquire_fence))
        acquires.push_back(event.end);
    }
    for (const Vertex from : releases) {
      for (const Vertex to : acquires) graph_.add_edge(from, to);
    }
  }

  static bool in_scope(const Event& a, const Event& b) {
    return a.id.block == b.id.block || (a.site->scope != Scope::block && b.site->scope != Scope::block);
  }

  [[nodiscard]] bool conflict(const Event& a, const Event& b) const {
    if (a.id.block == b.id.block && a.id.thread == b.id.thread) return false;
    const bool both_atomic = (a.atomic() || a.guess) && (b.atomic() || b.guess);
    return !both_atomic || (!in_scope(a, b) && holds(Rule::scope_of_conflict));
  }

  [[nodiscard]] bool precedes(const Event& a, const Event& b) const {
    if (graph_.leads(a.end, b.begin)) return true;
    if (!a.atomic() || !a.writes() || !holds(Rule::observed_write)) return false;
    return std::ranges::any_of(histories_.at(a.first_byte), [&](const Event* read) {
      return read->atomic() && read->reads() && read->size == a.size && read->order > a.order &&
             in_scope(a, *read) && graph_.leads(read->end, b.begin);
    });
  }

  const Trace& trace_;
  const Launch& launch_;
  Space space_;
  bool updates_acquire_;
  Rule left_out_;
  Graph graph_;
  std::vector<std::vector<Thread>> blocks_;
  std::map<ByteId, std::vector<const Event*>> by_byte_;
  std::map<ByteId, std::vector<const Event*>> histories_;  // Of the accesses that carry an order.
};

}  // namespace

AllRaces brute_force_races(const Trace& trace, bool updates_acquire, Rule left_out) {
  AllRaces found;
  for (const Space space : {Space::global, Space::shared})
    Checker(trace, space, updates_acquire, left_out).add_races(found);
  return found;
}

}  // namespace warpwalk::tests
