// Compares the bytes that every block of a launch uses with those of the work that it is not ordered with.
// The trace keeps too few blocks and launches for that, so it is done as the program runs, and gives
// CallChecks.
#pragma once

#include <map>
#include <vector>

#include "kernels/screening/used_bytes.hpp"
#include "kernels/trace/stream_order.hpp"

namespace warpwalk::programs {

class StreamConflicts {
 public:
  // `calls` grows as the program runs.
  explicit StreamConflicts(std::vector<HostCall>& calls) : calls_(calls), order_(calls) {}

  // Where the screening is to put the next launch's bytes. Null if all work so far takes turns with it.
  screening::UsedBytes* begin_launch(std::uint32_t stream);
  void follow_last_call();

 private:
  // A call's use of some bytes of one line. A later call in its stream takes over those that it uses alike:
  // whatever races with the earlier then races with the later too.
  struct LineUser {
    std::uint64_t bytes = 0;
    std::uint32_t call = 0;
    MemoryUse use = MemoryUse::read;
  };
  using Page = std::array<std::vector<LineUser>, screening::UsedBytes::lines_per_page>;

  [[nodiscard]] bool has_rivals() const;
  void forget_finished_work();
  void compare(std::uint32_t index, const screening::UsedBytes& used);
  void remember(std::uint32_t index, const screening::UsedBytes& used);

  std::vector<HostCall>& calls_;
  StreamOrder order_;
  bool may_pass_default_stream_ = false;  // There is a non-blocking stream, or the host has not waited.
  screening::UsedBytes launch_;
  std::map<Address, Page> pages_;
  std::map<std::uint32_t, std::uint32_t> latest_;  // By stream, of the calls in `pages_`.
  std::vector<std::uint32_t> copies_;  // And sets. They go into `pages_` only if a launch follows.
};

}  // namespace warpwalk::programs
