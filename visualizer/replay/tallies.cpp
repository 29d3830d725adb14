#include "visualizer/replay/tallies.hpp"

#include <algorithm>
#include <utility>

namespace warpwalk::replay {

void StepTally::add(std::uint32_t step, std::uint64_t key, std::uint32_t amount) {
  std::uint64_t before = 0;
  if (!runs_.empty()) {
    Run& last = runs_.back();
    if (last.step == step && last.amount == amount && last.keys.end == key) {
      ++last.keys.end;
      return;
    }
    before = last.before + (last.keys.size() * last.amount);
  }
  runs_.push_back({step, amount, {key, key + 1}, before});
}

std::uint64_t StepTally::sum_before(std::uint32_t step, std::uint64_t key) const {
  const auto after = std::ranges::lower_bound(
      runs_, std::pair(step, key), {}, [](const Run& run) { return std::pair(run.step, run.keys.first); });
  if (after == runs_.begin()) return 0;
  const Run& run = *std::prev(after);
  const std::uint64_t end = run.step == step ? std::min(key, run.keys.end) : run.keys.end;
  return run.before + ((end - run.keys.first) * run.amount);
}

void StepByKey::Bounds::widen(const Bounds& other) {
  earliest = std::min(earliest, other.earliest);
  latest = std::max(latest, other.latest);
}

void StepByKey::add(std::uint64_t key, std::uint32_t step) {
  if (!runs_.empty() && runs_.back().step == step && runs_.back().keys.end == key) {
    ++runs_.back().keys.end;
  } else {
    runs_.push_back({{key, key + 1}, step});
  }
}

void StepByKey::finish() {
  std::ranges::sort(runs_, {}, [](const Run& run) { return run.keys.first; });
  bounds_.resize(runs_.size());
  for (const Run& run : runs_) {
    bounds_.push_back({run.step, run.step});
    for (std::uint64_t key = run.keys.first; key < run.keys.end; ++key) present_.add(0, key);
  }
  for (std::size_t node = bounds_.size(); node-- > 2;) bounds_[node / 2].widen(bounds_[node]);
}

Portion StepByKey::reached(std::uint32_t step, Interval keys, std::uint64_t things) const {
  const auto leaf = [&](auto is_before) {
    return runs_.size() +
           static_cast<std::size_t>(std::ranges::partition_point(runs_, is_before) - runs_.begin());
  };
  std::size_t first = leaf([&](const Run& run) { return run.keys.end <= keys.first; });
  std::size_t end = leaf([&](const Run& run) { return run.keys.first < keys.end; });
  Bounds bounds;
  for (; first < end; first /= 2, end /= 2) {
    if (first % 2 == 1) bounds.widen(bounds_[first++]);
    if (end % 2 == 1) bounds.widen(bounds_[--end]);
  }
  if (bounds.earliest > step) return Portion::none;
  return bounds.latest <= step && count(keys) == things ? Portion::all : Portion::some;
}

}  // namespace warpwalk::replay
