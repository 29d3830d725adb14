// Notices a wait that goes round several cells or loops, by Brent's way of finding a cycle.
#pragma once

#include <cstdint>

#include "kernels/trace/value.hpp"

namespace warpwalk::cpu {

class PollCycle {
 public:
  // Takes a hash of what one loop round read. True once in each cycle of rounds that repeats.
  bool comes_round(Bits reads) {
    ++since_mark_;
    const bool repeats = reads == mark_;
    if (repeats || since_mark_ >= window_) {
      mark_ = reads;
      window_ = 2 * since_mark_;
      since_mark_ = 0;
    }
    return repeats;
  }

 private:
  Bits mark_ = 0;
  std::uint64_t since_mark_ = 0;
  std::uint64_t window_ = 0;
};

}  // namespace warpwalk::cpu
