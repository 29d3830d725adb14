// Where the host's own variables lie and how large they are, from the DWARF 4 in the program's executable.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace warpwalk::programs {

struct HostVariable {
  std::uint64_t offset = 0;  // From the start of the executable, or from its frame's address.
  std::uint64_t size = 0;
  // For one on the stack, the code in which it is in scope. Both are 0 for a static one.
  std::uint64_t first_instruction = 0;
  std::uint64_t end_instruction = 0;

  [[nodiscard]] bool is_live_at(std::uint64_t return_address) const {
    return first_instruction < return_address && return_address <= end_instruction;
  }
};

// Those of a known size at a fixed place. What cannot be read is left out.
std::vector<HostVariable> read_host_variables(std::string_view executable);

}  // namespace warpwalk::programs
