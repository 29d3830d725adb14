// A warp's accesses to shared and global memory in one step, grouped as `check --costs` counts them.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "kernels/screening/access_cost.hpp"
#include "visualizer/diagrams/warp_index.hpp"

namespace warpwalk::diagrams {

struct WarpRequest {
  std::uint32_t tick = 0;  // In the index's cost order.
  const Site* site = nullptr;
  const Array* array = nullptr;  // That of its first lane. All its lanes' arrays are in one space.
  LaneMask lanes = 0;
  LaneMask skipped = 0;  // Not among `lanes`: a guard stopped them.
  LaneValues addresses{};

  [[nodiscard]] bool is_shared() const { return array->space == Space::shared; }
  [[nodiscard]] screening::WarpAccess access() const {
    return {addresses, lanes, size_of(site->scalar) * site->parts, site->kind == SiteKind::load};
  }
  [[nodiscard]] Cost cost() const { return is_shared() ? shared_cost(access()) : global_cost(access()); }
};

// A library call can make any number in one step.
constexpr std::size_t most_requests = 64;

// The first `most_requests`, in order. `warp` is in the block, which must be recorded.
std::vector<WarpRequest> requests_in(const replay::Replay& replay, const WarpIndex& index, std::uint32_t step,
                                     std::uint64_t block, std::uint32_t warp);

// `step` if the warp makes a request in it, or else the nearest such step of the launch; the earlier of two.
std::optional<std::uint32_t> nearest_request_step(const replay::Replay& replay, const WarpIndex& index,
                                                  std::uint32_t step, std::uint64_t block,
                                                  std::uint32_t warp);

// A word that some lanes want, or the several words of a wide access, and its place in a table. For shared
// memory the columns are banks and the rows passes; for global memory they are sectors and their words.
struct RequestedWord {
  Address address = 0;
  LaneMask lanes = 0;
  std::uint32_t column = 0;
  std::uint32_t row = 0;
};

// Lanes that shared memory serves together.
struct LaneGroup {
  std::uint32_t first_lane = 0;
  std::uint32_t first_pass = 0;
  std::uint32_t passes = 0;
};

struct RequestTable {
  std::vector<RequestedWord> wanted;  // By first lane.
  std::uint32_t words = 1;            // In each of those.
  std::uint32_t columns = 0;
  std::uint32_t rows = 0;
  std::vector<LaneGroup> groups;  // Shared memory only, and only those with a lane in the request.
  std::vector<Address> sectors;   // Global memory only; by column.
};

RequestTable table_of(const WarpRequest& request);

}  // namespace warpwalk::diagrams
