// Vector clocks over millions of threads. A clock is an immutable tree that shares all it can with the clocks
// that it was made from, so copying one is free, and joining two costs only their difference.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <vector>

namespace warpwalk::screening {

using Clock = std::uint32_t;
constexpr Clock zero_clock = 0;

class Clocks {
 public:
  explicit Clocks(std::uint64_t key_count);

  [[nodiscard]] std::uint32_t time(Clock clock, std::uint64_t key) const;

  // With at least `time` at `key`.
  Clock raised(Clock clock, std::uint64_t key, std::uint32_t time) {
    return raised(clock, key, time, top_shift_);
  }

  // The later time at every key.
  Clock joined(Clock a, Clock b) { return joined(a, b, top_shift_); }

  [[nodiscard]] std::uint64_t bytes() const { return nodes_.size() * sizeof(Node); }
  [[nodiscard]] std::uint64_t nodes_joined() const { return nodes_joined_; }

 private:
  static constexpr int digit_bits = 3;
  // Times at the lowest level, and clocks above it.
  using Node = std::array<std::uint32_t, 1 << digit_bits>;

  struct Join {
    Clock older = zero_clock;
    Clock newer = zero_clock;
    Clock result = zero_clock;
  };

  Clock raised(Clock clock, std::uint64_t key, std::uint32_t time, int shift);
  Clock joined(Clock a, Clock b, int shift);
  Clock reuse_or_add(const Node& node, Clock a, Clock b);

  std::deque<Node> nodes_{Node{}};
  // Recent joins, by a hash. Two clocks that differ widely are mostly what was joined a moment ago.
  std::vector<Join> joins_;
  std::uint64_t nodes_joined_ = 0;
  int top_shift_ = 0;
};

}  // namespace warpwalk::screening
