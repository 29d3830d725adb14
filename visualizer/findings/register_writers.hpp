// Reaching definitions: where a register's value may come from, as far as a kernel's code alone tells.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "kernels/trace/kernel.hpp"

namespace warpwalk::findings {

class RegisterWriters {
 public:
  explicit RegisterWriters(const Kernel& kernel);

  // The sites that may have been the last to write `reg` when a thread comes to `site`. None for `no_index`.
  [[nodiscard]] std::vector<std::uint32_t> before(std::uint32_t site, std::uint32_t reg) const;

 private:
  const std::vector<Site>& sites_;
  std::multimap<std::uint32_t, std::uint32_t> jumps_;  // By target.
};

}  // namespace warpwalk::findings
