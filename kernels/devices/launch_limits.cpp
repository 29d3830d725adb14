#include "kernels/devices/launch_limits.hpp"

#include <string_view>

#include "messages/devices.hpp"

namespace warpwalk::devices {
namespace {

std::optional<Message> axis_refusal(const Sizes& sizes, const Sizes& largest, bool is_grid) {
  const bool is_flat = sizes[1] == 1 && sizes[2] == 1;
  for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
    if (sizes.at(axis) >= 1 && sizes.at(axis) <= largest.at(axis)) continue;
    const std::string_view along = std::string_view("xyz").substr(axis, is_flat ? 0 : 1);
    return msg::axis_limit(is_grid, largest.at(axis), along, sizes.at(axis));
  }
  return std::nullopt;
}

}  // namespace

std::optional<Message> grid_refusal(const Sizes& grid) { return axis_refusal(grid, largest_grid, true); }

std::optional<Message> block_refusal(const Sizes& block) {
  if (auto refusal = axis_refusal(block, largest_block, false)) return refusal;
  const std::int64_t threads = block[0] * block[1] * block[2];
  if (threads <= most_block_threads) return std::nullopt;
  return msg::block_limit(most_block_threads, threads);
}

}  // namespace warpwalk::devices
