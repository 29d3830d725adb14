// Data flow between threads, through shuffles, votes and counting barriers.
#include <algorithm>
#include <bit>

#include "visualizer/replay/flow_walker.hpp"

namespace warpwalk::replay::flow_walk {

// What `giver` brings to a shuffle from another site, which it has just passed or still waits at.
NodeId Walker::given_from_afar(Thread& giver, std::uint32_t taker) {
  if (has_lane(giver.given_elsewhere, taker)) {
    giver.given_elsewhere &= ~(LaneMask{1} << taker);
    return giver.given;
  }
  if (order_.thread_of(giver.lane).thread >= launch_.config.block.count()) return no_index;
  giver.site = walk_unrecorded(kernel_, giver.site, [&](std::uint32_t index) { pass(giver, index); });
  if (giver.site >= kernel_.sites.size() || kernel_.sites[giver.site].kind != SiteKind::shuffle)
    return no_index;
  return giver.input(kernel_.sites[giver.site], 0);
}

void Walker::shuffle(std::uint32_t warp, const Record& record) {
  const Site& site = kernel_.sites[record.site];
  std::array<NodeId, warp_size> given{};
  given.fill(no_index);
  for_each_lane(record.lanes & ~record.skipped, [&](std::uint32_t lane) {
    const NodeId node = given.at(lane) = thread_of(warp, lane).input(site, 0);
    if (node == no_index) return;
    if (size_of(graph_[node].scalar) == size_of(site.scalar)) {
      learn(node, graph_[node].scalar, record.columns[column::given][lane]);
    }
    graph_.note_collective_input(node, tick_);
  });
  for_each_lane(record.lanes, [&](std::uint32_t lane) {
    Thread& thread = thread_of(warp, lane);
    const auto from = static_cast<std::uint32_t>(record.columns[column::source_lane][lane] % warp_size);
    const auto mask = static_cast<LaneMask>(record.columns[column::mask][lane]);
    NodeId source = no_index;
    if (has_lane(mask, from))
      source = has_lane(record.lanes, from) ? given.at(from) : given_from_afar(thread_of(warp, from), lane);
    thread.given = given.at(lane);
    thread.given_elsewhere = mask & ~record.lanes;
    Node node = node_at(thread, record.site, NodeKind::shuffle);
    if (source != no_index && graph_[source].known)
      node = with_value(node, graph_[source].scalar, graph_[source].bits);
    if (!has_lane(record.skipped, lane)) graph_.link(source);
    thread.put_result(site, 0, graph_.add(node));
    thread.put_result(site, 1, no_index);
  });
}

void Walker::vote(std::uint32_t warp, const Record& record) {
  const Site& site = kernel_.sites[record.site];
  const LaneValues& masks = record.columns[column::mask];
  const LaneValues& received = record.columns[column::received];
  std::array<NodeId, warp_size> given{};
  for_each_lane(record.lanes,
                [&](std::uint32_t lane) { given.at(lane) = thread_of(warp, lane).input(site, 0); });
  for (LaneMask rest = record.lanes; rest != 0;) {
    const auto first = static_cast<std::uint32_t>(std::countr_zero(rest));
    bool data = false;
    for_each_lane(
        record.lanes & ~record.skipped & static_cast<LaneMask>(masks.at(first)), [&](std::uint32_t lane) {
          if (!graph_.is_data(given.at(lane))) return;
          data = true;
          learn(given.at(lane),
                graph_[given.at(lane)].operation == Operation::compare ? Scalar::boolean : site.scalar,
                record.columns[column::given][lane]);
          graph_.link(given.at(lane));
          graph_.note_collective_input(given.at(lane), tick_);
        });
    const Node node = with_value(node_at(thread_of(warp, first), record.site, NodeKind::vote), site.scalar,
                                 received.at(first));
    const NodeId result = data ? graph_.add(node) : no_index;
    for_each_lane(rest, [&](std::uint32_t lane) {
      if (masks.at(lane) != masks.at(first) || received.at(lane) != received.at(first)) return;
      for (const std::uint32_t reg : site.results) thread_of(warp, lane).put(reg, result);
      rest &= ~(LaneMask{1} << lane);
    });
  }
}

void Walker::count_at_barrier() {
  const Site& site = order_.site(tick_);
  std::map<std::uint64_t, std::vector<Thread*>> blocks;
  for (const RecordSlice& slice : order_.slices(tick_, warps_)) {
    for_each_lane(slice.lanes, [&](std::uint32_t lane) {
      blocks[order_.block_of(slice.warp).index].push_back(&thread_of(slice.warp, lane));
    });
  }
  for (auto& [block, threads] : blocks) {
    std::ranges::sort(threads, {}, &Thread::lane);
    bool data = false;
    for (const Thread* thread : threads) {
      if (!graph_.is_data(thread->input(site, 0))) continue;
      data = true;
      graph_.link(thread->input(site, 0));
      graph_.note_collective_input(thread->input(site, 0), tick_);
    }
    const NodeId result =
        data ? graph_.add(node_at(*threads.front(), order_.site_index(tick_), NodeKind::vote)) : no_index;
    for (Thread* thread : threads) thread->put_result(site, 0, result);
  }
}

}  // namespace warpwalk::replay::flow_walk
