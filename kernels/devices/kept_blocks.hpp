// Which blocks of a screened launch are worth their records, on either device.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/trace/trace.hpp"

namespace warpwalk::devices {

// Once all blocks are screened, more than a sample would only make the trace slow to open.
std::uint64_t sample_bytes(std::uint64_t record_budget);

// Leaves the first blocks, those that are `wanted`, and the last.
void keep_a_sample(std::vector<RecordedBlock>& blocks, std::span<const std::uint64_t> wanted,
                   std::uint64_t record_budget);

}  // namespace warpwalk::devices
