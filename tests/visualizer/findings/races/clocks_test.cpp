// Clocks behave as maps from keys to times, and making one changes no other.
#include "kernels/screening/clocks.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <vector>

namespace warpwalk::tests {
namespace {

struct Modelled {
  screening::Clock clock = screening::zero_clock;
  std::map<std::uint64_t, std::uint32_t> times;
};

TEST(Clocks, AgreeWithMapsAtEveryDepth) {
  for (const std::uint64_t key_count : {1UL, 7UL, 8UL, 9UL, 64UL, 65UL, 5000UL, 1UL << 33}) {
    std::mt19937_64 random(key_count);
    std::vector<std::uint64_t> keys{0, key_count / 2, key_count - 1};
    while (keys.size() < 40) keys.push_back((keys.size() % 2 == 0 ? random() : keys.back() + 1) % key_count);
    screening::Clocks clocks(key_count);
    std::vector<Modelled> made(1);
    while (made.size() < 1000) {
      Modelled next = made[random() % made.size()];
      if (random() % 2 == 0) {
        const std::uint64_t key = keys[random() % keys.size()];
        const auto time = static_cast<std::uint32_t>(random() % 50);
        next.clock = clocks.raised(next.clock, key, time);
        next.times[key] = std::max(next.times[key], time);
      } else {
        const Modelled& other = made[random() % made.size()];
        next.clock = clocks.joined(next.clock, other.clock);
        for (const auto& [key, time] : other.times) next.times[key] = std::max(next.times[key], time);
      }
      made.push_back(next);
    }
    for (Modelled& each : made) {
      for (const std::uint64_t key : keys) {
        ASSERT_EQ(clocks.time(each.clock, key), each.times[key]) << key << " of " << key_count;
      }
    }
  }
}

TEST(Clocks, LearningNothingNewTakesNoMemory) {
  screening::Clocks clocks(1 << 20);
  const screening::Clock older = clocks.raised(screening::zero_clock, 12345, 7);
  const screening::Clock newer = clocks.raised(older, 999999, 3);
  const std::uint64_t bytes = clocks.bytes();
  EXPECT_EQ(clocks.raised(newer, 12345, 6), newer);
  EXPECT_EQ(clocks.joined(older, newer), newer);
  EXPECT_EQ(clocks.joined(newer, older), newer);
  EXPECT_EQ(clocks.bytes(), bytes);
}

}  // namespace
}  // namespace warpwalk::tests
