#include "visualizer/diagrams/warp_index.hpp"

#include <algorithm>

#include "visualizer/replay/execution_order.hpp"

namespace warpwalk::diagrams {
namespace {

constexpr std::int64_t segment_length = 256;

// Visits a warp's slices from its `first`th, up or down by `direction`, until `visit` is true. It passes over
// the segments that are not `promising`.
template <typename Segments, typename Promising, typename Visit>
void search(const replay::ExecutionOrder& order, const Segments& segments, std::uint32_t warp,
            std::int64_t first, int direction, Promising promising, Visit visit) {
  const std::span<const std::uint32_t> history = order.history(warp);
  const auto summed = segments.find(warp);
  for (std::int64_t k = first; k >= 0 && k < std::ssize(history); k += direction) {
    if (summed != segments.end() && !promising(summed->second[k / segment_length])) {
      k += (direction > 0 ? segment_length - 1 : 0) - (k % segment_length);
    } else if (visit(order.slice(history[k]))) {
      return;
    }
  }
}

}  // namespace

WarpIndex::WarpIndex(const replay::Replay& replay, std::uint32_t launch)
    : replay_(&replay), launch_(launch), segments_(sum_up(replay.order(launch))) {
  if (!replay.order(launch).follows_recorded_order()) return;
  together_ = std::make_shared<const replay::ExecutionOrder>(replay.trace(), replay.launch(launch),
                                                             replay::RecordedOrder::ignored);
  together_segments_ = sum_up(*together_);
}

WarpIndex::Segments WarpIndex::sum_up(const replay::ExecutionOrder& order) const {
  Segments all;
  for (std::uint32_t warp = 0; warp < order.warp_count(); ++warp) {
    const std::span<const std::uint32_t> history = order.history(warp);
    if (std::ssize(history) <= segment_length) continue;
    std::vector<Segment>& segments = all[warp];
    for (std::size_t k = 0; k < history.size(); ++k) {
      if (k % segment_length == 0) segments.emplace_back();
      Segment& segment = segments.back();
      const replay::RecordSlice& slice = order.slice(history[k]);
      segment.lanes |= slice.lanes;
      segment.has_request = segment.has_request || is_request(order, slice);
      segment.lowest_position = std::min(segment.lowest_position, slice.position);
      segment.highest_position = std::max(segment.highest_position, slice.position);
    }
  }
  return all;
}

bool WarpIndex::is_request(const replay::ExecutionOrder& order, const replay::RecordSlice& slice) const {
  if (!is_access(order.site(slice.tick).kind)) return false;
  Record record;
  order.read(slice, record);
  bool found = false;
  for_each_lane(record.lanes, [&](std::uint32_t lane) {
    if (found) return;
    const Array* array =
        find_array(replay_->trace(), replay_->launch(launch_), record.columns[column::address][lane]);
    found = array != nullptr && (array->space == Space::shared || array->space == Space::global);
  });
  return found;
}

replay::LaneTicks WarpIndex::next_ticks(std::uint32_t warp, std::uint32_t tick, LaneMask lanes) const {
  const replay::ExecutionOrder& order = replay_->order(launch_);
  replay::LaneTicks ticks{};
  ticks.fill(no_index);
  search(
      order, segments_, warp, std::ssize(order.history(warp, tick)), 1,
      [&](const Segment& segment) { return (segment.lanes & lanes) != 0; },
      [&](const replay::RecordSlice& slice) {
        for_each_lane(slice.lanes & lanes, [&](std::uint32_t lane) { ticks.at(lane) = slice.tick; });
        lanes &= ~slice.lanes;
        return lanes == 0;
      });
  return ticks;
}

std::uint32_t WarpIndex::nearest_request(std::uint32_t warp, std::uint32_t tick, int direction) const {
  const replay::ExecutionOrder& order = replay_->order(launch_);
  std::uint32_t found = no_index;
  search(
      order, segments_, warp, std::ssize(order.history(warp, tick)) - (direction < 0 ? 1 : 0), direction,
      [](const Segment& segment) { return segment.has_request; },
      [&](const replay::RecordSlice& slice) {
        if (is_request(order, slice)) found = slice.tick;
        return found != no_index;
      });
  return found;
}

std::vector<std::uint32_t> WarpIndex::cost_ticks(const replay::RecordSlice& slice) const {
  if (!together_) return {slice.tick};
  std::vector<std::uint32_t> ticks;
  LaneMask missing = slice.lanes;
  search(
      *together_, together_segments_, slice.warp, 0, 1,
      [&](const Segment& segment) {
        return slice.position >= segment.lowest_position && slice.position <= segment.highest_position;
      },
      [&](const replay::RecordSlice& other) {
        if (other.position != slice.position || (other.lanes & missing) == 0) return false;
        ticks.push_back(other.tick);
        missing &= ~other.lanes;
        return missing == 0;
      });
  return ticks;
}

}  // namespace warpwalk::diagrams
