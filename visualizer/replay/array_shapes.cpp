#include "visualizer/replay/array_shapes.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <functional>
#include <iterator>
#include <numeric>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "kernels/trace/events.hpp"
#include "visualizer/replay/accesses.hpp"
#include "visualizer/replay/memory.hpp"

namespace warpwalk::replay {
namespace {

using Position = std::array<std::uint64_t, 3>;  // Of a thread in the whole grid.

// For each thread, the elements of its first two visits to one access.
using Visits = std::map<Position, std::vector<std::int64_t>>;
using VisitsBySite = std::map<std::pair<std::uint32_t, unsigned>, Visits>;  // And by region.

// Lanes that have diverged come to a site in several ticks.
constexpr std::uint32_t most_ticks_of_site = 8;

Position sizes_of(Dim3 shape) { return {shape.x, shape.y, shape.z}; }

void add_visits(const Replay& replay, std::uint32_t launch, WarpRange warps, VisitsBySite& visits) {
  const ExecutionOrder& order = replay.order(launch);
  const LaunchConfig& config = replay.launch(launch).config;
  std::vector<std::uint32_t> ticks_seen(replay.kernel(launch).sites.size());
  for (const std::uint32_t tick : order.ticks_of(warps)) {
    if (++ticks_seen[order.site_index(tick)] > most_ticks_of_site) continue;
    for_each_access(order, tick, warps, [&](const LaneAccess& access) {
      const Array* array = find_array(replay.trace(), replay.launch(launch), access.address);
      if (access.part != 0 || array == nullptr || array->extents.size() != 1 || array->space == Space::local)
        return;
      const ThreadId thread = order.thread_of(access.warp, access.lane);
      Position position = sizes_of(config.block.position(thread.thread));
      for (std::size_t axis = 0; axis < position.size(); ++axis)
        position.at(axis) +=
            sizes_of(config.grid.position(thread.block)).at(axis) * sizes_of(config.block).at(axis);
      std::vector<std::int64_t>& elements =
          visits[{order.site_index(tick), region_of(access.address)}][position];
      if (elements.size() < 2) elements.push_back(position_in(*array, offset_of(access.address), 0).element);
    });
  }
}

// The one that most agree on, since an index may be clamped or wrapped at an edge. Otherwise 0.
std::uint64_t usual(std::vector<std::int64_t> distances) {
  if (distances.empty()) return 0;
  std::ranges::sort(distances);
  const std::int64_t middle = distances[distances.size() / 2];
  const auto agreeing = static_cast<std::size_t>(std::ranges::count(distances, middle));
  return 2 * agreeing > distances.size() ? static_cast<std::uint64_t>(std::abs(middle)) : 0;
}

// In elements, between threads that lie `apart` along an axis.
std::uint64_t distance_along(const Visits& visits, std::size_t axis, std::uint64_t apart) {
  std::vector<std::int64_t> distances;
  for (const auto& [position, elements] : visits) {
    Position next = position;
    next.at(axis) += apart;
    if (const auto found = visits.find(next); found != visits.end())
      distances.push_back(found->second.front() - elements.front());
  }
  return usual(std::move(distances));
}

std::uint64_t distance_between_iterations(const Visits& visits) {
  std::vector<std::int64_t> distances;
  for (const auto& [position, elements] : visits) {
    if (elements.size() == 2) distances.push_back(elements[1] - elements[0]);
  }
  return usual(std::move(distances));
}

// Between a thread's first element at one access and its others in that array, there and at other accesses.
std::set<std::uint64_t> own_distances(const Visits& visits, unsigned region, const VisitsBySite& all) {
  std::set<std::uint64_t> found;
  for (const auto& [access, others] : all) {
    if (access.second != region) continue;
    std::vector<std::int64_t> distances;
    for (const auto& [position, elements] : others) {
      if (const auto own = visits.find(position); own != visits.end())
        distances.push_back(elements.front() - own->second.front());
    }
    found.insert({usual(std::move(distances)), distance_between_iterations(others)});
  }
  return found;
}

// A row must be longer than this, to have a column for each thread. Only a grid's last block may overhang.
std::uint64_t least_row_length(const Visits& visits, const LaunchConfig& config, std::uint64_t step,
                               std::uint64_t width) {
  std::set<std::uint64_t> columns;
  for (const auto& [position, elements] : visits)
    columns.insert(static_cast<std::uint64_t>(elements.front()) % width);
  std::uint64_t least = std::max<std::uint64_t>(*columns.rbegin() - *columns.begin(), 1);
  for (std::size_t axis = 0; axis < Position().size(); ++axis) {
    if (distance_along(visits, axis, 1) == step)
      least = std::max(least, step * (sizes_of(config.grid).at(axis) - 1) * sizes_of(config.block).at(axis));
  }
  return least;
}

// A thread that takes several rows looks like one that takes several columns of a longer row. Then only an
// argument can tell the width, and without one this gives 0.
std::uint64_t settled_width(std::uint64_t width, std::uint64_t least, const std::set<std::uint64_t>& own,
                            const LaunchConfig& config) {
  std::vector<std::uint64_t> widths{width};
  std::ranges::copy_if(own, std::back_inserter(widths), [&](std::uint64_t distance) {
    return distance > least && distance < width && width % distance == 0;
  });
  if (widths.size() == 1) return width;
  std::erase_if(widths, [&](std::uint64_t each) {
    return std::ranges::count(config.arguments, each, &Argument::bits) == 0;
  });
  return widths.size() == 1 ? widths.front() : 0;
}

// In `row * width + column`, neighbours lie 1 and `width` apart, whichever axis or loop gives each term.
std::optional<IndexSpace> indexed_shape(const Visits& visits, unsigned region, const VisitsBySite& all,
                                        const LaunchConfig& config, std::uint64_t length) {
  // Blocks that each take one stretch of the array only number their threads in rows.
  if (config.block.count() > config.block.x && distance_along(visits, 0, 1) == 1 &&
      distance_along(visits, 0, config.block.x) == config.block.count() &&
      distance_along(visits, 1, 1) == config.block.x) {
    return std::nullopt;
  }
  std::set<std::uint64_t> found{distance_along(visits, 0, 1), distance_along(visits, 1, 1),
                                distance_along(visits, 2, 1)};
  found.erase(0);
  if (found.size() == 1) found.insert(distance_between_iterations(visits));
  found.erase(0);
  if (found.size() < 2) return std::nullopt;
  const std::uint64_t apart = *std::next(found.begin());
  const std::uint64_t layer = found.size() == 3 ? *found.rbegin() : length;
  if (apart >= length || layer % apart != 0 || length % layer != 0) return std::nullopt;
  // Each block has its own shared memory, so its rows need not span the grid.
  const LaunchConfig users{.grid = region < first_launch_region ? config.grid : Dim3{},
                           .block = config.block};
  const std::uint64_t width = settled_width(apart, least_row_length(visits, users, *found.begin(), apart),
                                            own_distances(visits, region, all), config);
  if (width == 0) return std::nullopt;
  return IndexSpace{width, layer / width, length / layer};
}

IndexSpace declared_shape(const Array& array) {
  const std::vector<std::uint64_t>& extents = array.extents;
  const std::uint64_t length = array.length();
  if (extents.size() < 2 || length == 0 ||
      std::reduce(extents.begin(), extents.end(), std::uint64_t{1}, std::multiplies{}) != length) {
    return {length};
  }
  const std::uint64_t height = extents[extents.size() - 2];
  return {extents.back(), height, length / extents.back() / height};
}

// Of the first block and its neighbour along each axis. None in a 1-D launch.
VisitsBySite sample_visits(const Replay& replay, std::uint32_t launch) {
  const LaunchConfig& config = replay.launch(launch).config;
  VisitsBySite visits;
  if (index_space_of(config.grid).is_flat() && index_space_of(config.block).is_flat()) return visits;
  const std::uint64_t across = config.grid.x;
  for (const std::uint64_t block : std::set<std::uint64_t>{0, 1, across, across * config.grid.y}) {
    if (const std::optional<WarpRange> warps = replay.order(launch).warps_of(block))
      add_visits(replay, launch, *warps, visits);
  }
  return visits;
}

}  // namespace

std::map<unsigned, IndexSpace> find_array_shapes(const Replay& replay, std::uint32_t launch) {
  std::map<unsigned, IndexSpace> shapes;
  for (const unsigned region : named_regions(replay, launch))
    shapes[region] = declared_shape(array_in(replay, launch, region));
  const VisitsBySite all = sample_visits(replay, launch);
  for (const auto& [access, visits] : all) {
    const auto shape = shapes.find(access.second);
    if (shape == shapes.end() || !shape->second.is_flat()) continue;
    shape->second =
        indexed_shape(visits, access.second, all, replay.launch(launch).config, shape->second.width)
            .value_or(shape->second);
  }
  for (auto& [region, shape] : shapes) shape.width *= array_in(replay, launch, region).element.fields.size();
  return shapes;
}

}  // namespace warpwalk::replay
