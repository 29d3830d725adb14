#include "kernels/devices/cpu/schedule_order.hpp"

#include <algorithm>
#include <numeric>

namespace warpwalk::cpu {

ScheduleOrder::ScheduleOrder(devices::Schedule schedule, std::uint64_t block_count)
    : kind_(schedule.kind), random_(schedule.seed), block_count_(block_count) {
  if (is_reversed()) first_block_ = block_step_ = block_count - 1;
  if (kind_ != devices::Schedule::Kind::seeded) return;
  accesses_per_pause_ = std::uint64_t{2} << (2 * (schedule.seed % 3));
  // A step that shares no factor with the count visits every block, with no list of them.
  first_block_ = random_() % block_count;
  block_step_ = random_() % block_count;
  while (std::gcd(block_step_, block_count) != 1) ++block_step_;
}

void ScheduleOrder::arrange(std::span<std::uint8_t> positions) {
  std::iota(positions.begin(), positions.end(), std::uint8_t{0});
  if (is_reversed()) std::ranges::reverse(positions);
  if (kind_ != devices::Schedule::Kind::seeded) return;
  // std::shuffle differs between standard libraries.
  for (std::size_t k = positions.size(); k > 1; --k) std::swap(positions[k - 1], positions[random_() % k]);
}

LaneMask ScheduleOrder::lanes_to_pause() {
  if (random_() % accesses_per_pause_ != 0) return 0;
  const std::uint64_t choice = random_();
  return (choice >> warp_size) % 2 == 0 ? ~LaneMask{0} : static_cast<LaneMask>(choice);
}

std::uint64_t ScheduleOrder::block(std::uint64_t k) const {
  __extension__ using Product = unsigned __int128;
  return static_cast<std::uint64_t>((first_block_ + (Product{block_step_} * k)) % block_count_);
}

}  // namespace warpwalk::cpu
