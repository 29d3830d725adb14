// What CUDA allows a launch, which is the same on every card.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "kernels/base/message.hpp"

namespace warpwalk::devices {

// Along x, y and z, as they were asked for: a Dim3 may not hold them.
using Sizes = std::array<std::int64_t, 3>;

constexpr Sizes largest_grid{2147483647, 65535, 65535};
constexpr Sizes largest_block{1024, 1024, 64};
constexpr std::int64_t most_block_threads = 1024;
// What a kernel gets without asking the driver for more.
constexpr std::uint64_t max_shared_bytes = 48U << 10;

// Why CUDA would refuse it, with the limit. None if it would not.
std::optional<Message> grid_refusal(const Sizes& grid);
std::optional<Message> block_refusal(const Sizes& block);

}  // namespace warpwalk::devices
