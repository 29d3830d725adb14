#include "kernels/compiler/lower/low_bits.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace warpwalk::lower {
namespace {

constexpr int most_low_bits = 16;  // The narrowest register has no more.

LowBits low_bits(int count, Bits bits) {
  count = std::clamp(count, 0, most_low_bits);
  return {count, static_cast<std::uint32_t>(bits & ((1U << count) - 1))};
}

int low_zeros(LowBits a) { return std::min(a.count, std::countr_zero(a.bits)); }

LowBits low_bits_of_either(LowBits a, LowBits b) {
  return low_bits(std::min({a.count, b.count, std::countr_zero(a.bits ^ b.bits)}), a.bits);
}

LowBits low_sum(LowBits a, LowBits b) { return low_bits(std::min(a.count, b.count), a.bits + b.bits); }

LowBits low_product(LowBits a, LowBits b) {
  return low_bits(std::min(a.count + low_zeros(b), b.count + low_zeros(a)), Bits{a.bits} * b.bits);
}

LowBits low_bits_after(const std::string& name, const std::vector<LowBits>& inputs) {
  const LowBits a = inputs[0];
  if (inputs.size() == 1) return name == "mov" || name == "cvt" || name == "cvta" ? a : LowBits{};
  const LowBits b = inputs[1];
  const int both = std::min(a.count, b.count);
  if (name == "add") return low_sum(a, b);
  if (name == "sub") return low_bits(both, a.bits - b.bits);
  if (name == "mul") return low_product(a, b);
  if (name == "mad") return low_sum(low_product(a, b), inputs.back());
  if (name == "and") return low_bits(std::max({both, low_zeros(a), low_zeros(b)}), a.bits & b.bits);
  if (name == "or") return low_bits(both, a.bits | b.bits);
  if (name == "xor") return low_bits(both, a.bits ^ b.bits);
  if (name == "selp") return low_bits_of_either(a, b);
  if (name != "shl") return {};
  if (b.count < most_low_bits || b.bits > most_low_bits) return {low_zeros(a), 0};
  return low_bits(a.count + static_cast<int>(b.bits), Bits{a.bits} << b.bits);
}

bool is_wrapping_arithmetic(const ptx::Instruction& instruction) {
  return instruction.operands.size() > 1 && instruction.operands[0].kind == OperandKind::reg &&
         std::ranges::none_of(instruction.modifiers, [](const std::string& modifier) {
           const std::optional<ptx::Type> type = ptx::type_named(modifier);
           return type ? ptx::is_floating(*type) || size_of(*type) < 2
                       : modifier == "hi" || modifier == "sat" || modifier.ends_with("x2");
         });
}

}  // namespace

// A register has the bits that all its writers agree on. Those only get fewer, so the search ends.
KnownBits::KnownBits(const ptx::Function& function, const RegisterUse& use, const SymbolOffsets& symbols)
    : symbols_(symbols), registers_(function.registers.size()) {
  std::vector<std::vector<std::uint32_t>> written(function.instructions.size());
  for (std::uint32_t reg = 0; reg < registers_.size(); ++reg) {
    for (const std::uint32_t at : use.writers[reg]) written[at].push_back(reg);
    if (use.writers[reg].empty()) registers_[reg] = LowBits{};
  }
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (std::size_t at = 0; at < written.size(); ++at) {
      const std::optional<LowBits> result = result_of(function.instructions[at]);
      if (!result) continue;
      for (const std::uint32_t reg : written[at]) {
        const LowBits agreed = low_bits_of_either(registers_[reg].value_or(*result), *result);
        has_changed = std::exchange(registers_[reg], agreed) != agreed || has_changed;
      }
    }
  }
}

std::optional<LowBits> KnownBits::find(const ptx::Operand& operand) const {
  if (operand.kind == OperandKind::reg) return registers_[operand.index];
  if (operand.kind == OperandKind::integer) return low_bits(most_low_bits, operand.bits);
  const auto symbol = symbols_.find(operand.name);
  if (symbol == symbols_.end()) return LowBits{};
  // ptxas goes by the array's alignment alone. Shared memory starts at a multiple of 16 bytes.
  return low_bits(std::countr_zero(symbol->second | 16U), operand.bits);
}

std::optional<LowBits> KnownBits::result_of(const ptx::Instruction& instruction) const {
  if (!is_wrapping_arithmetic(instruction)) return LowBits{};
  std::vector<LowBits> inputs;
  for (std::size_t k = 1; k < instruction.operands.size(); ++k) {
    const std::optional<LowBits> input = find(instruction.operands[k]);
    if (!input) return std::nullopt;
    inputs.push_back(*input);
  }
  return low_bits_after(instruction.name, inputs);
}

}  // namespace warpwalk::lower
