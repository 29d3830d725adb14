#include "visualizer/replay/work.hpp"

#include <algorithm>
#include <map>

#include "kernels/trace/events.hpp"
#include "visualizer/replay/accesses.hpp"
#include "visualizer/replay/record_index.hpp"

namespace warpwalk {
namespace {

struct Candidate {
  unsigned region = 0;
  Address first = 0;
  bool varies = false;
  bool repeats = false;                       // Some thread makes it twice.
  std::map<std::uint32_t, LaneMask> visited;  // By warp.
};

// The first few blocks tell which access to follow.
constexpr std::uint32_t sampled_blocks = 4;

std::map<std::uint32_t, Candidate> find_candidates(const Replay& replay, std::uint32_t launch) {
  const Order& order = replay.order(launch);
  const WarpRange sample{0, sampled_blocks * replay.launch(launch).config.warps_per_block()};
  std::map<std::uint32_t, Candidate> candidates;
  for (const std::uint32_t beat : order.beats_of(sample)) {
    for_each_access(order, beat, sample, [&](const LaneAccess& access) {
      const Array* array = find_array(replay.trace(), replay.launch(launch), access.address);
      if (access.part != 0 || array == nullptr || array->name.empty() || array->space != Space::global)
        return;
      Candidate& candidate =
          candidates.try_emplace(order.site_index(beat), Candidate{region_of(access.address), access.address})
              .first->second;
      candidate.varies = candidate.varies || access.address != candidate.first;
      LaneMask& visited = candidate.visited[access.warp];
      candidate.repeats = candidate.repeats || has_lane(visited, access.lane);
      visited |= LaneMask{1} << access.lane;
    });
  }
  return candidates;
}

// Calls visit(lane, beat, element, skipped) for each time that a lane of the warp makes the access.
template <typename Visit>
void for_each_round(const Replay& replay, const Work& work, std::uint32_t warp, Record& record, Visit visit) {
  const Order& order = replay.order(work.launch);
  const Array* array = find_array(replay.trace(), replay.launch(work.launch), address_in(work.region));
  if (array == nullptr) return;
  for (const std::uint32_t index : order.history(warp)) {
    const Piece& piece = order.piece(index);
    if (order.site_index(piece.beat) != work.site) continue;
    order.read(piece, record);
    for_each_lane(piece.lanes, [&](std::uint32_t lane) {
      const Address address = record.columns[column::address][lane];
      if (region_of(address) != work.region) return;
      visit(lane, piece.beat, spot_in(*array, offset_of(address), 0).element, has_lane(record.skipped, lane));
    });
  }
}

}  // namespace

std::optional<Work> find_work(const Replay& replay, std::uint32_t launch) {
  const Order& order = replay.order(launch);
  const std::map<std::uint32_t, Candidate> candidates = find_candidates(replay, launch);
  if (candidates.empty()) return std::nullopt;
  const auto chosen = std::ranges::max_element(candidates, {}, [&](const auto& entry) {
    return std::pair(entry.second.varies, entry.second.repeats);
  });

  Work work{launch, chosen->first, chosen->second.region};
  bool even = true;
  Record record;
  for (std::uint32_t warp = 0; warp < order.warp_count(); ++warp) {
    std::array<std::uint32_t, warp_size> rounds{};
    std::array<std::int64_t, warp_size> previous{};
    for_each_round(
        replay, work, warp, record, [&](std::uint32_t lane, std::uint32_t, std::int64_t element, bool) {
          if (rounds.at(lane)++ > 0) {
            even = even && work.stride.value_or(element - previous.at(lane)) == element - previous.at(lane);
            work.stride = element - previous.at(lane);
          }
          previous.at(lane) = element;
        });
    work.most_rounds = std::max(work.most_rounds, std::ranges::max(rounds));
  }
  if (!even) work.stride.reset();
  return work;
}

std::vector<std::vector<Round>> warp_rounds(const Replay& replay, const Work& work, std::uint64_t block,
                                            std::uint32_t warp) {
  const LaneMask lanes = lanes_of_warp(replay.launch(work.launch).config, warp);
  std::vector<std::vector<Round>> rounds(static_cast<std::size_t>(std::popcount(lanes)));
  const std::optional<WarpRange> warps = replay.order(work.launch).warps_of(block);
  if (!warps || warp >= warps->end - warps->first) return rounds;
  Record record;
  for_each_round(replay, work, warps->first + warp, record,
                 [&](std::uint32_t lane, std::uint32_t beat, std::int64_t element, bool skipped) {
                   rounds[lane].push_back({replay.step_of(work.launch, beat), element, skipped});
                 });
  return rounds;
}

}  // namespace warpwalk
