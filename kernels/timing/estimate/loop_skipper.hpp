// A long loop whose end is known need not run: its counters are moved on to its last iterations.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/timing/estimate/machine_model.hpp"

namespace warpwalk::estimate {

struct SkipRule {
  std::uint32_t iterations = 0;  // That run before a skip. A multiple of 8.
  bool ignores_data = false;     // Skips too where the data could end the loop sooner.
};

// Of one loop of one warp.
class LoopSkipper {
 public:
  void restart() { iterations_ = 0; }
  [[nodiscard]] std::uint32_t iterations() const { return iterations_; }

  // At the end of each iteration. Gives the number that were skipped.
  std::uint64_t close_iteration(const Loop& loop, const lower::Instruction& latch, SkipRule rule,
                                LaneMask lanes, std::span<cpu::Row> registers);

 private:
  [[nodiscard]] std::uint64_t iterations_left(const Loop& loop, const lower::Instruction& latch,
                                              SkipRule rule, LaneMask lanes,
                                              std::span<const cpu::Row> registers) const;
  [[nodiscard]] bool is_linear(std::size_t watched, std::uint32_t size, const cpu::Row& now,
                               LaneMask lanes) const;

  std::uint32_t iterations_ = 0;
  // The loop's counters and then its gaps, two iterations ago and one ago.
  std::vector<cpu::Row> older_;
  std::vector<cpu::Row> newer_;
};

}  // namespace warpwalk::estimate
