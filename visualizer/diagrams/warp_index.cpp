#include "visualizer/diagrams/warp_index.hpp"

#include <algorithm>

#include "visualizer/replay/order.hpp"

namespace warpwalk {
namespace {

constexpr std::int64_t stretch_length = 256;

// Visits a warp's pieces from its `first`th, up or down by `direction`, until `visit` is true. It passes over
// the stretches that are not `promising`.
template <typename Stretches, typename Promising, typename Visit>
void search(const Order& order, const Stretches& stretches, std::uint32_t warp, std::int64_t first,
            int direction, Promising promising, Visit visit) {
  const std::span<const std::uint32_t> history = order.history(warp);
  const auto summed = stretches.find(warp);
  for (std::int64_t k = first; k >= 0 && k < std::ssize(history); k += direction) {
    if (summed != stretches.end() && !promising(summed->second[k / stretch_length])) {
      k += (direction > 0 ? stretch_length - 1 : 0) - (k % stretch_length);
    } else if (visit(order.piece(history[k]))) {
      return;
    }
  }
}

}  // namespace

WarpIndex::WarpIndex(const Replay& replay, std::uint32_t launch)
    : replay_(&replay), launch_(launch), stretches_(sum_up(replay.order(launch))) {
  if (std::ranges::none_of(replay.kernel(launch).sites, is_ordered)) return;
  together_ = std::make_shared<const Order>(replay.trace(), replay.launch(launch), Turns::ignored);
  together_stretches_ = sum_up(*together_);
}

WarpIndex::Stretches WarpIndex::sum_up(const Order& order) const {
  Stretches all;
  for (std::uint32_t warp = 0; warp < order.warp_count(); ++warp) {
    const std::span<const std::uint32_t> history = order.history(warp);
    if (std::ssize(history) <= stretch_length) continue;
    std::vector<Stretch>& stretches = all[warp];
    for (std::size_t k = 0; k < history.size(); ++k) {
      if (k % stretch_length == 0) stretches.emplace_back();
      Stretch& stretch = stretches.back();
      const Piece& piece = order.piece(history[k]);
      stretch.lanes |= piece.lanes;
      stretch.has_request = stretch.has_request || is_request(order, piece);
      stretch.lowest_position = std::min(stretch.lowest_position, piece.position);
      stretch.highest_position = std::max(stretch.highest_position, piece.position);
    }
  }
  return all;
}

bool WarpIndex::is_request(const Order& order, const Piece& piece) const {
  if (!is_access(order.site(piece.beat).kind)) return false;
  Record record;
  order.read(piece, record);
  bool found = false;
  for_each_lane(record.lanes, [&](std::uint32_t lane) {
    if (found) return;
    const Array* array =
        find_array(replay_->trace(), replay_->launch(launch_), record.columns[column::address][lane]);
    found = array != nullptr && (array->space == Space::shared || array->space == Space::global);
  });
  return found;
}

std::array<std::uint32_t, warp_size> WarpIndex::next_beats(std::uint32_t warp, std::uint32_t beat,
                                                           LaneMask lanes) const {
  const Order& order = replay_->order(launch_);
  std::array<std::uint32_t, warp_size> beats{};
  beats.fill(no_index);
  search(
      order, stretches_, warp, std::ssize(order.history(warp, beat)), 1,
      [&](const Stretch& stretch) { return (stretch.lanes & lanes) != 0; },
      [&](const Piece& piece) {
        for_each_lane(piece.lanes & lanes, [&](std::uint32_t lane) { beats.at(lane) = piece.beat; });
        lanes &= ~piece.lanes;
        return lanes == 0;
      });
  return beats;
}

std::uint32_t WarpIndex::nearest_request(std::uint32_t warp, std::uint32_t beat, int direction) const {
  const Order& order = replay_->order(launch_);
  std::uint32_t found = no_index;
  search(
      order, stretches_, warp, std::ssize(order.history(warp, beat)) - (direction < 0 ? 1 : 0), direction,
      [](const Stretch& stretch) { return stretch.has_request; },
      [&](const Piece& piece) {
        if (is_request(order, piece)) found = piece.beat;
        return found != no_index;
      });
  return found;
}

std::vector<std::uint32_t> WarpIndex::cost_beats(const Piece& piece) const {
  if (!together_) return {piece.beat};
  std::vector<std::uint32_t> beats;
  LaneMask missing = piece.lanes;
  search(
      *together_, together_stretches_, piece.warp, 0, 1,
      [&](const Stretch& stretch) {
        return piece.position >= stretch.lowest_position && piece.position <= stretch.highest_position;
      },
      [&](const Piece& other) {
        if (other.position != piece.position || (other.lanes & missing) == 0) return false;
        beats.push_back(other.beat);
        missing &= ~other.lanes;
        return missing == 0;
      });
  return beats;
}

}  // namespace warpwalk
