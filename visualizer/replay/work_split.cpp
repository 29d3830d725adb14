#include "visualizer/replay/work_split.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "kernels/trace/events.hpp"
#include "visualizer/replay/accesses.hpp"

namespace warpwalk::replay {
namespace {

struct Candidate {
  unsigned region = 0;
  Address first = 0;
  bool varies = false;
  bool repeats = false;                             // Some thread makes it twice.
  bool moves = false;                               // And to another element.
  std::map<std::uint32_t, Address> last_addresses;  // By lane.
};

// The first few blocks tell which access to follow.
constexpr std::uint32_t sampled_blocks = 4;

std::map<std::uint32_t, Candidate> find_candidates(const Replay& replay, std::uint32_t launch) {
  const ExecutionOrder& order = replay.order(launch);
  const WarpRange sample{0, sampled_blocks * replay.launch(launch).config.warps_per_block()};
  std::map<std::uint32_t, Candidate> candidates;
  for (const std::uint32_t tick : order.ticks_of(sample)) {
    for_each_access(order, tick, sample, [&](const LaneAccess& access) {
      const Array* array = find_array(replay.trace(), replay.launch(launch), access.address);
      if (access.part != 0 || array == nullptr || array->name.empty() || array->space != Space::global)
        return;
      Candidate& candidate =
          candidates.try_emplace(order.site_index(tick), Candidate{region_of(access.address), access.address})
              .first->second;
      candidate.varies = candidate.varies || access.address != candidate.first;
      const auto [last, is_first] =
          candidate.last_addresses.try_emplace((access.warp * warp_size) + access.lane, access.address);
      candidate.repeats = candidate.repeats || !is_first;
      candidate.moves = std::exchange(last->second, access.address) != access.address || candidate.moves;
    });
  }
  return candidates;
}

// A loop's test runs once more than the loop has iterations.
bool is_in_loop_test(const Paths& paths, std::uint32_t site) {
  const Loop* loop = paths.innermost_loop(site);
  return loop != nullptr && loop->test != no_index && site < loop->test;
}

// Calls visit(lane, tick, element, skipped) for each time that a lane of the warp makes the access.
template <typename Visit>
void for_each_iteration(const Replay& replay, const WorkSplit& work, std::uint32_t warp, Record& record,
                        Visit visit) {
  const ExecutionOrder& order = replay.order(work.launch);
  const Array* array = find_array(replay.trace(), replay.launch(work.launch), address_in(work.region));
  if (array == nullptr) return;
  for (const std::uint32_t index : order.history(warp)) {
    const RecordSlice& slice = order.slice(index);
    if (order.site_index(slice.tick) != work.site) continue;
    order.read(slice, record);
    for_each_lane(slice.lanes, [&](std::uint32_t lane) {
      const Address address = record.columns[column::address][lane];
      if (region_of(address) != work.region) return;
      visit(lane, slice.tick, position_in(*array, offset_of(address), 0).element,
            has_lane(record.skipped, lane));
    });
  }
}

}  // namespace

std::optional<WorkSplit> find_work_split(const Replay& replay, std::uint32_t launch) {
  const ExecutionOrder& order = replay.order(launch);
  const std::map<std::uint32_t, Candidate> candidates = find_candidates(replay, launch);
  if (candidates.empty()) return std::nullopt;
  const auto chosen = std::ranges::max_element(candidates, {}, [&](const auto& entry) {
    const auto& [site, candidate] = entry;
    const bool tests = is_in_loop_test(order.paths(), site);
    return std::tuple(!tests || candidate.moves, candidate.varies, candidate.moves, !tests,
                      candidate.repeats);
  });

  WorkSplit work{launch, chosen->first, chosen->second.region};
  bool even = true;
  Record record;
  for (std::uint32_t warp = 0; warp < order.warp_count(); ++warp) {
    std::array<std::uint32_t, warp_size> iterations{};
    std::array<std::int64_t, warp_size> previous{};
    for_each_iteration(
        replay, work, warp, record, [&](std::uint32_t lane, std::uint32_t, std::int64_t element, bool) {
          if (iterations.at(lane)++ > 0) {
            even = even && work.stride.value_or(element - previous.at(lane)) == element - previous.at(lane);
            work.stride = element - previous.at(lane);
          }
          previous.at(lane) = element;
        });
    work.most_iterations = std::max(work.most_iterations, std::ranges::max(iterations));
  }
  if (!even) work.stride.reset();
  return work;
}

std::vector<std::vector<Iteration>> warp_iterations(const Replay& replay, const WorkSplit& work,
                                                    std::uint64_t block, std::uint32_t warp) {
  const LaneMask lanes = lanes_of_warp(replay.launch(work.launch).config, warp);
  std::vector<std::vector<Iteration>> iterations(static_cast<std::size_t>(std::popcount(lanes)));
  const std::optional<WarpRange> warps = replay.order(work.launch).warps_of(block);
  if (!warps || warp >= warps->end - warps->first) return iterations;
  Record record;
  for_each_iteration(replay, work, warps->first + warp, record,
                     [&](std::uint32_t lane, std::uint32_t tick, std::int64_t element, bool skipped) {
                       iterations[lane].push_back({replay.step_of(work.launch, tick), element, skipped});
                     });
  return iterations;
}

}  // namespace warpwalk::replay
