// Exact sums over any interval of keys, by binary search. Neighbouring keys with equal amounts share one
// entry.
#pragma once

#include <cstdint>
#include <vector>

#include "visualizer/replay/index_space.hpp"

namespace warpwalk::replay {

// An amount for some keys at each step.
class StepTally {
 public:
  // By rising step, and within a step by rising key.
  void add(std::uint32_t step, std::uint64_t key, std::uint32_t amount = 1);

  [[nodiscard]] std::uint64_t sum(std::uint32_t step, Interval keys) const {
    return sum_before(step, keys.end) - sum_before(step, keys.first);
  }

 private:
  struct Run {
    std::uint32_t step = 0;
    std::uint32_t amount = 0;
    Interval keys;
    std::uint64_t before = 0;  // The sum of all earlier runs.
  };

  [[nodiscard]] std::uint64_t sum_before(std::uint32_t step, std::uint64_t key) const;

  std::vector<Run> runs_;
};

enum class Portion : std::uint8_t { none, some, all };

// For some keys, the one step at which something happens to each.
class StepByKey {
 public:
  // Each key once, in any order. Call finish() after the last.
  void add(std::uint64_t key, std::uint32_t step);
  void finish();

  // How many of the keys have one.
  [[nodiscard]] std::uint64_t count(Interval keys) const { return present_.sum(0, keys); }

  // Of the `things` that these keys name, those to which it has happened by `step`.
  [[nodiscard]] Portion reached(std::uint32_t step, Interval keys, std::uint64_t things) const;

 private:
  struct Run {
    Interval keys;
    std::uint32_t step = 0;
  };
  struct Bounds {
    std::uint32_t earliest = no_index;
    std::uint32_t latest = 0;

    void widen(const Bounds& other);
  };

  std::vector<Run> runs_;
  std::vector<Bounds> bounds_;  // A segment tree, with a leaf for each run.
  StepTally present_;
};

}  // namespace warpwalk::replay
