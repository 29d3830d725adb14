#include "visualizer/replay/dependency_graph.hpp"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "kernels/trace/kernel.hpp"

namespace warpwalk::replay {
namespace {

// Order numbers compare within so many aligned bytes, and no access is wider.
constexpr std::uint32_t ordered_bytes = 16;

auto segment_of(const OrderedAccess& access) {
  return std::pair(access.owner, access.address / ordered_bytes);
}

}  // namespace

DependencyGraph::DependencyGraph(std::vector<OrderedAccess>& accesses)
    : waits_(accesses.size()), last_edges_(accesses.size()) {
  std::ranges::sort(accesses, {}, [](const OrderedAccess& access) {
    return std::tuple(access.owner, access.address / ordered_bytes, access.order, access.detail);
  });
  // By byte: the last access that is no plain load, and the plain loads since.
  std::array<std::uint32_t, ordered_bytes> last{};
  std::array<std::vector<std::uint32_t>, ordered_bytes> loads;
  for (std::uint32_t first = 0, end = 0; first < accesses.size(); first = end) {
    std::uint32_t narrowest = ordered_bytes;
    for (; end < accesses.size() && segment_of(accesses[end]) == segment_of(accesses[first]); ++end)
      narrowest = std::clamp<std::uint32_t>(accesses[end].size, 1, narrowest);
    last.fill(no_index);
    for (std::vector<std::uint32_t>& each : loads) each.clear();
    for (std::uint32_t turn = first; turn < end; ++turn) {
      const OrderedAccess& access = accesses[turn];
      const std::uint32_t start = access.address % ordered_bytes;
      for (std::uint32_t byte = start; byte < std::min(start + access.size, ordered_bytes);
           byte += narrowest) {
        if (last.at(byte) != no_index) link(last.at(byte), turn);
        if (access.is_plain_load) {
          loads.at(byte).push_back(turn);
          continue;
        }
        for (const std::uint32_t load : loads.at(byte)) link(load, turn);
        loads.at(byte).clear();
        last.at(byte) = turn;
      }
    }
  }
}

}  // namespace warpwalk::replay
