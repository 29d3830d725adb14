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
  void restart() {
    iterations_ = 0;
    has_skipped_ = has_failed_ = met_data_ = false;
  }
  // Whether the last skip left the loop as far from its end as before: it counts in memory.
  [[nodiscard]] bool has_failed() const { return has_failed_; }
  [[nodiscard]] bool ignored_data() const { return has_skipped_ && met_data_; }
  void count_iteration() { ++iterations_; }
  [[nodiscard]] std::uint32_t iterations() const { return iterations_; }

  // Once an iteration has been counted. Gives the number that were skipped.
  std::uint64_t close_iteration(const Loop& loop, const lower::Instruction& latch, SkipRule rule,
                                LaneMask lanes, std::span<cpu::Row> registers);

 private:
  [[nodiscard]] std::uint64_t iterations_left(const Loop& loop, const lower::Instruction& latch,
                                              SkipRule rule, LaneMask lanes,
                                              std::span<const cpu::Row> registers);
  [[nodiscard]] bool is_linear(std::size_t watched, std::uint32_t size, const cpu::Row& now,
                               LaneMask lanes) const;

  std::uint32_t iterations_ = 0;
  bool has_skipped_ = false;
  bool has_failed_ = false;
  bool met_data_ = false;
  // The loop's counters and then its gaps, two iterations ago and one ago.
  std::vector<cpu::Row> older_;
  std::vector<cpu::Row> newer_;
};

}  // namespace warpwalk::estimate
