#include "kernels/devices/kept_blocks.hpp"

#include <algorithm>

namespace warpwalk::devices {

std::vector<std::uint64_t> choose_blocks(std::span<const Fault> faults, Screening& screening,
                                         std::optional<std::uint64_t> watched_block,
                                         const RunOptions& options) {
  if (!options.keeps_sorts && screening.survey) screening.survey->sorts.clear();
  std::vector<std::uint64_t> wanted = blocks_of_interest(faults, screening);
  if (watched_block) wanted.push_back(*watched_block);
  return wanted;
}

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
    for (const Bytes& stream : block.warps) bytes += warp_overhead_bytes + stream.size();
    return false;
  });
}

}  // namespace warpwalk::devices
