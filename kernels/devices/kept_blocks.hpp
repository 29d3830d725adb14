// Which blocks of a screened launch are worth their records, on either device.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "kernels/devices/device.hpp"

namespace warpwalk::devices {

// What a kept block costs of the budget besides its records. With sizeof, a browser would keep other blocks.
constexpr std::uint64_t block_overhead_bytes = 56;
constexpr std::uint64_t warp_overhead_bytes = 24;

// Those to record besides the first and the last. The screening loses its sorts if they are not to be kept.
std::vector<std::uint64_t> choose_blocks(std::span<const Fault> faults, Screening& screening,
                                         std::optional<std::uint64_t> watched_block,
                                         const RunOptions& options);

// Once all blocks are screened, more than a sample would only make the trace slow to open.
std::uint64_t sample_bytes(std::uint64_t record_budget);

// Leaves the first blocks, those that are `wanted`, and the last.
void keep_a_sample(std::vector<RecordedBlock>& blocks, std::span<const std::uint64_t> wanted,
                   std::uint64_t record_budget);

}  // namespace warpwalk::devices
