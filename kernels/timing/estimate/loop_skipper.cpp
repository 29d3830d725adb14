#include "kernels/timing/estimate/loop_skipper.hpp"

#include <algorithm>

#include "kernels/compiler/lower/loop_bounds.hpp"

namespace warpwalk::estimate {

std::uint64_t LoopSkipper::close_iteration(const Loop& loop, const lower::Instruction& latch, SkipRule rule,
                                           LaneMask lanes, std::span<cpu::Row> registers) {
  const std::uint32_t phase = iterations_ % rule.iterations;
  if (std::exchange(has_skipped_, false)) {
    has_failed_ = true;
    for (std::size_t k = 0; k < latch.inputs.size(); ++k) {
      if (latch.inputs[k].is_constant()) continue;
      // Two iterations have passed since `newer_`, and the skipped ones.
      const std::size_t watched = loop.counters.size() + k;
      const std::uint32_t lane = first_lane(lanes);
      const Bits unskipped = (3 * newer_[watched][lane]) - (2 * older_[watched][lane]);
      if (truncate(registers[latch.inputs[k].reg][lane] - unskipped, gap_of(latch, k, 0).size) != 0)
        has_failed_ = false;
    }
  }
  if (phase + 2 >= rule.iterations) {
    std::swap(older_, newer_);
    newer_.clear();
    for (const auto& [reg, size] : loop.counters) newer_.push_back(registers[reg]);
    for (const lower::Value& gap : latch.inputs)
      newer_.push_back(gap.is_constant() ? cpu::Row{} : registers[gap.reg]);
  }
  if (phase != 0) return 0;

  // Whole eights keep unrolled groups and double buffers in step, and a few iterations stay to end the loop.
  const std::uint64_t left = iterations_left(loop, latch, rule, lanes, registers);
  const std::uint64_t skipped = left > 2 ? (left - 2) / 8 * 8 : 0;
  for (std::size_t k = 0; k < loop.counters.size() && skipped > 0; ++k) {
    const auto [reg, size] = loop.counters[k];
    cpu::Row& row = registers[reg];
    if (!is_linear(k, size, row, lanes)) continue;
    for_each_lane(lanes, [&](std::uint32_t lane) { row[lane] += skipped * (row[lane] - newer_[k][lane]); });
  }
  has_skipped_ = skipped > 0;
  return skipped;
}

bool LoopSkipper::is_linear(std::size_t watched, std::uint32_t size, const cpu::Row& now,
                            LaneMask lanes) const {
  Bits bends = 0;
  for_each_lane(lanes, [&](std::uint32_t lane) {
    bends |= now[lane] - (2 * newer_[watched][lane]) + older_[watched][lane];
  });
  return truncate(bends, size) == 0;
}

// Until the first lane leaves. 0 if that is not known.
std::uint64_t LoopSkipper::iterations_left(const Loop& loop, const lower::Instruction& latch, SkipRule rule,
                                           LaneMask lanes, std::span<const cpu::Row> registers) {
  std::uint64_t fewest = ~std::uint64_t{0};
  for (std::size_t k = 0; k < latch.inputs.size(); ++k) {
    if (latch.inputs[k].is_constant()) continue;
    const std::size_t watched = loop.counters.size() + k;
    const cpu::Row& now = registers[latch.inputs[k].reg];
    const lower::Gap gap = gap_of(latch, k, 0);
    bool moves = false;
    for_each_lane(lanes, [&](std::uint32_t lane) { moves = moves || now[lane] != newer_[watched][lane]; });
    if (!moves) continue;
    if (gap.is_floating || !is_linear(watched, gap.size, now, lanes)) {
      if (!rule.ignores_data) return 0;
      met_data_ = true;
      continue;
    }
    for_each_lane(lanes, [&](std::uint32_t lane) {
      const std::int64_t distance = sign_extend(now[lane], gap.size);
      const std::int64_t step = sign_extend(now[lane] - newer_[watched][lane], gap.size);
      const auto size = [](std::int64_t n) {
        return n < 0 ? 0 - static_cast<Bits>(n) : static_cast<Bits>(n);
      };
      if (step != 0 && (distance == 0 || (distance < 0) != (step < 0)))
        fewest = std::min(fewest, size(distance) / size(step));
    });
  }
  return fewest == ~std::uint64_t{0} ? 0 : fewest;
}

}  // namespace warpwalk::estimate
