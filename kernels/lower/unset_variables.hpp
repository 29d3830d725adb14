// The registers of a function that may be read before anything is put in them: variables with no first value.
#pragma once

#include <cstdint>
#include <set>

#include "kernels/lower/register_use.hpp"
#include "kernels/lower/source_map.hpp"

namespace warpwalk::lower {

struct UnsetRegisters {
  UnsetRegisters(const ptx::Function& function, const RegisterUse& use, const SourceMap& source);

  std::set<std::uint32_t> at_entry;
  std::set<std::uint32_t> all;  // With those that they are moved to.
};

}  // namespace warpwalk::lower
