// What can be told of a program's registers without running it.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/devices/cpu/simplify.hpp"

namespace warpwalk::estimate {

class RegisterFacts {
 public:
  explicit RegisterFacts(const cpu::Simplified& code);

  // Both are false for a constant's `no_index`.
  [[nodiscard]] bool varies_by_lane(std::uint32_t reg) const { return has(reg, by_lane); }
  [[nodiscard]] bool is_loaded(std::uint32_t reg) const { return has(reg, loaded); }
  // If so, its high word is never worked out.
  [[nodiscard]] bool only_addresses_shared(std::uint32_t reg) const { return !has(reg, used_whole); }

  std::vector<std::uint32_t> only_user;  // By instruction: the one that reads its result, if no other does.
  bool depends_on_data = false;          // Some branch or address comes from memory.
  std::uint32_t likely_registers = 0;    // In place of ptxas's count.

 private:
  static constexpr std::uint8_t by_lane = 1;
  static constexpr std::uint8_t loaded = 2;
  static constexpr std::uint8_t used_whole = 4;

  [[nodiscard]] bool has(std::uint32_t reg, std::uint8_t source) const {
    return reg != no_index && (sources_[reg] & source) != 0;
  }
  void follow_sources(const cpu::Simplified& code);
  void follow_uses(const cpu::Simplified& code);
  void find_users(const cpu::Simplified& code);
  void count_registers(const cpu::Simplified& code);

  std::vector<std::uint8_t> sources_;
};

}  // namespace warpwalk::estimate
