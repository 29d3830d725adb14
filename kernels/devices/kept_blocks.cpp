#include "kernels/devices/kept_blocks.hpp"

#include <algorithm>

namespace warpwalk::devices {

std::uint64_t sample_bytes(std::uint64_t record_budget) {
  return std::max(record_budget / 16, std::uint64_t{16} << 20);
}

void keep_a_sample(std::vector<RecordedBlock>& blocks, std::span<const std::uint64_t> wanted,
                   std::uint64_t record_budget) {
  if (blocks.empty()) return;
  const std::uint64_t room = sample_bytes(record_budget);
  const std::uint64_t last = blocks.back().index;
  std::uint64_t bytes = 0;
  std::erase_if(blocks, [&](const RecordedBlock& block) {
    if (bytes > room) return block.index != last && std::ranges::count(wanted, block.index) == 0;
    for (const Bytes& stream : block.warps) bytes += sizeof(Bytes) + stream.size();
    return false;
  });
}

}  // namespace warpwalk::devices
