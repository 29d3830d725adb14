// What is certain about the low bits of a function's registers, which says how an address is aligned.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "kernels/compiler/lower/register_use.hpp"

namespace warpwalk::lower {

// The lowest `count` bits are those of `bits`.
struct LowBits {
  int count = 0;
  std::uint32_t bits = 0;

  bool operator==(const LowBits&) const = default;
};

using SymbolOffsets = std::map<std::string, std::uint32_t>;

class KnownBits {
 public:
  // Keeps a reference to `symbols`.
  KnownBits(const ptx::Function& function, const RegisterUse& use, const SymbolOffsets& symbols);

  [[nodiscard]] LowBits of(const ptx::Operand& operand) const { return find(operand).value_or(LowBits{}); }

 private:
  // These give nothing while a register that they need has no value yet.
  [[nodiscard]] std::optional<LowBits> find(const ptx::Operand& operand) const;
  [[nodiscard]] std::optional<LowBits> result_of(const ptx::Instruction& instruction) const;

  const SymbolOffsets& symbols_;
  std::vector<std::optional<LowBits>> registers_;
};

}  // namespace warpwalk::lower
