// What a forward branch decides: the sites that it governs, and the registers whose values it picks.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/trace/kernel.hpp"

namespace warpwalk::replay {

struct Merge {
  std::uint32_t reg = 0;
  std::uint32_t site = 0;  // One that writes it.
};

struct Choice {
  std::uint32_t branch = 0;
  std::uint32_t join = 0;     // Where its sides meet.
  std::vector<Merge> merges;  // Written on a side, and read after the join.
  bool may_replace = false;   // A side stores a value just as it finds it.
  std::uint32_t stores = 0;
  std::vector<std::uint32_t> target_loads;  // Just before the branch, from where a side would store.
};

Choice analyse_choice(const Kernel& kernel, std::uint32_t branch);

}  // namespace warpwalk::replay
