// Moves, logic, shifts and bit fields.
#include "kernels/devices/cpu/lanewise.hpp"

namespace warpwalk::cpu {
namespace {

using Word = std::uint32_t;

Bits low_ones(Bits count) { return count >= 64 ? ~Bits{0} : (Bits{1} << count) - 1; }

Bits joined(Word low, Word high) { return (Bits{high} << 32) | low; }

Word permute(Word a, Word b, Word selector) {
  Word result = 0;
  for (Word k = 0; k < 4; ++k, selector >>= 4) {
    auto byte = static_cast<Word>(joined(a, b) >> (8 * (selector & 7))) & 0xff;
    if ((selector & 8) != 0) byte = byte >= 0x80 ? 0xff : 0;
    result |= byte << (8 * k);
  }
  return result;
}

// A mode of prmt is a choice among four selectors.
template <Bits selectors>
Handler permute_by_mode() {
  return lanewise(
      [](Word a, Word b, Word c) { return permute(a, b, static_cast<Word>(selectors >> (16 * (c & 3)))); });
}

Handler permutation(const Instruction& instruction) {
  if (instruction.has("f4e")) return permute_by_mode<0x6543'5432'4321'3210>();
  if (instruction.has("b4e")) return permute_by_mode<0x0123'7012'6701'5670>();
  if (instruction.has("rc8")) return permute_by_mode<0x3333'2222'1111'0000>();
  if (instruction.has("ecl")) return permute_by_mode<0x3333'3222'3211'3210>();
  if (instruction.has("ecr")) return permute_by_mode<0x3210'2210'1110'0000>();
  if (instruction.has("rc16")) return permute_by_mode<0x3232'1010'3232'1010>();
  return lanewise([](Word a, Word b, Word c) { return permute(a, b, c); });
}

Word look_up(Word a, Word b, Word c, Word table) {
  Word result = 0;
  for (Word row = 0; row < 8; ++row) {
    if (has_lane(table, row))
      result |= ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
  }
  return result;
}

Word nth_set_bit(Word mask, Word base, std::int32_t offset) {
  if (offset == 0) return base < 32 && has_lane(mask, base) ? base : ~Word{0};
  const std::int32_t step = offset > 0 ? 1 : -1;
  for (Word position = base; position < 32; position += static_cast<Word>(step)) {
    if (!has_lane(mask, position)) continue;
    offset -= step;
    if (offset == 0) return position;
  }
  return ~Word{0};
}

Word bit_mask(Word start, Word width) { return static_cast<Word>(low_ones(width) << start); }

Handler funnel_shift(const Instruction& instruction) {
  const bool clamps = instruction.has("clamp");
  if (instruction.has("l")) {
    if (clamps)
      return lanewise([](Word a, Word b, Word c) { return joined(a, b) << std::min(c, 32U) >> 32; });
    return lanewise([](Word a, Word b, Word c) { return joined(a, b) << (c & 31) >> 32; });
  }
  if (clamps) return lanewise([](Word a, Word b, Word c) { return joined(a, b) >> std::min(c, 32U); });
  return lanewise([](Word a, Word b, Word c) { return joined(a, b) >> (c & 31); });
}

Handler bits_of_any_width(const Instruction& instruction) {
  const std::string& name = instruction.name;
  if (name == "mov") return lanewise([](Bits a) { return a; });
  if (name == "selp") return lanewise([](Bits a, Bits b, bool c) { return c ? a : b; });
  if (name == "and") return lanewise([](Bits a, Bits b) { return a & b; });
  if (name == "or") return lanewise([](Bits a, Bits b) { return a | b; });
  if (name == "xor") return lanewise([](Bits a, Bits b) { return a ^ b; });
  if (name == "not" && instruction.type == Type::pred) return lanewise([](Bits a) { return a ^ 1; });
  if (name == "not") return lanewise([](Bits a) { return ~a; });
  if (name == "shl") return lanewise([](Bits a, Word b) { return b >= 64 ? 0 : a << b; });
  if (name == "shf") return funnel_shift(instruction);
  if (name == "prmt") return permutation(instruction);
  if (name == "lop3")
    return lanewise([](Word a, Word b, Word c, Word table) { return look_up(a, b, c, table); });
  if (name == "fns") return lanewise([](Word a, Word b, std::int32_t c) { return nth_set_bit(a, b, c); });
  if (name == "bmsk" && instruction.has("wrap"))
    return lanewise([](Word a, Word b) { return bit_mask(a & 31, b & 31); });
  if (name == "bmsk") return lanewise([](Word a, Word b) { return bit_mask(std::min(a, 32U), b); });
  if (name != "bfi") return nullptr;
  return lanewise([](Bits a, Bits b, std::uint8_t start, std::uint8_t length) {
    return start >= 64 ? b : (b & ~(low_ones(length) << start)) | ((a & low_ones(length)) << start);
  });
}

template <typename T>
Bits shift_right(T value, Word count) {
  if constexpr (std::is_signed_v<T>) {
    return to_bits(std::int64_t{value} >> std::min(count, 63U));
  } else {
    return count >= 64 ? 0 : Bits{value} >> count;
  }
}

template <typename T>
Bits extract_field(T value, std::uint8_t start, std::uint8_t length) {
  const Bits field = shift_right(value, start);
  const bool negative = std::is_signed_v<T> && length > 0 && ((field >> std::min(length - 1, 63)) & 1) != 0;
  return negative ? field | ~low_ones(length) : field & low_ones(length);
}

// The highest bit that differs from the sign; all ones if there is none.
template <typename T>
Word highest_bit(T value) {
  const Bits bits = to_bits(value);
  return static_cast<Word>(std::bit_width(std::is_signed_v<T> && (bits >> 63) != 0 ? ~bits : bits)) - 1;
}

template <typename T>
Handler bits_of_type(const Instruction& instruction) {
  using Unsigned = std::make_unsigned_t<T>;
  constexpr Word top = (8 * sizeof(T)) - 1;
  const std::string& name = instruction.name;
  if (name == "shr") return lanewise([](T a, Word b) { return shift_right(a, b); });
  if (name == "cnot") return lanewise([](T a) { return a == 0; });
  if (name == "popc") return lanewise([](Unsigned a) { return std::popcount(a); });
  if (name == "clz") return lanewise([](Unsigned a) { return std::countl_zero(a); });
  if (name == "bfe")
    return lanewise([](T a, std::uint8_t b, std::uint8_t c) { return extract_field(a, b, c); });
  if (name == "bfind" && instruction.has("shiftamt")) {
    return lanewise([](T a) { return highest_bit(a) > top ? ~Word{0} : top - highest_bit(a); });
  }
  if (name == "bfind") return lanewise([](T a) { return highest_bit(a); });
  if (name != "brev") return nullptr;
  return lanewise([](Bits a) {
    Bits reversed = 0;
    for (Word k = 0; k <= top; ++k) reversed |= ((a >> k) & 1) << (top - k);
    return reversed;
  });
}

}  // namespace

Handler bit_handler(const Instruction& instruction) {
  if (const Handler handler = bits_of_any_width(instruction)) return handler;
  return by_integer_type(instruction.type, [&]<typename T>(T) { return bits_of_type<T>(instruction); });
}

}  // namespace warpwalk::cpu
