// Comparisons, and the instructions that test a value.
#include <string_view>

#include "kernels/devices/cpu/lanewise.hpp"

namespace warpwalk::cpu {
namespace {

constexpr std::uint8_t class_zero = 1;
constexpr std::uint8_t class_subnormal = 2;
constexpr std::uint8_t class_normal = 4;
constexpr std::uint8_t class_infinite = 8;
constexpr std::uint8_t class_nan = 16;

constexpr auto relations = std::to_array<std::pair<std::string_view, int>>({
    {"eq", equal},
    {"ne", less | greater},
    {"lt", less},
    {"le", less | equal},
    {"gt", greater},
    {"ge", greater | equal},
    {"lo", less},
    {"ls", less | equal},
    {"hi", greater},
    {"hs", greater | equal},
    {"equ", equal | unordered},
    {"neu", less | greater | unordered},
    {"ltu", less | unordered},
    {"leu", less | equal | unordered},
    {"gtu", greater | unordered},
    {"geu", greater | equal | unordered},
    {"num", less | equal | greater},
    {"nan", unordered},
    {"finite", class_zero | class_subnormal | class_normal},
    {"infinite", class_infinite},
    {"number", class_zero | class_subnormal | class_normal | class_infinite},
    {"notanumber", class_nan},
    {"normal", class_zero | class_normal},
    {"subnormal", class_subnormal},
});

template <typename T>
Bits compare(T a, T b, Settings settings) {
  int outcome = unordered;
  outcome = a < b ? less : outcome;
  outcome = a == b ? equal : outcome;
  outcome = a > b ? greater : outcome;
  return (outcome & settings.relations) != 0 ? settings.truth : 0;
}

Bits compare_halves(Bits a, Bits b, Settings settings) {
  return compare(half_value(a, settings), half_value(b, settings), settings);
}

template <typename T>
bool is_in_class(T value, Settings settings) {
  switch (std::fpclassify(value)) {
    case FP_ZERO: return (settings.relations & class_zero) != 0;
    case FP_SUBNORMAL: return (settings.relations & class_subnormal) != 0;
    case FP_NORMAL: return (settings.relations & class_normal) != 0;
    case FP_INFINITE: return (settings.relations & class_infinite) != 0;
    default: return (settings.relations & class_nan) != 0;
  }
}

Bits truth_of(const Instruction& instruction) {
  if (instruction.name != "set") return 1;
  if (instruction.type == Type::f32) return from_double(Scalar::f32, 1);
  if (ptx::is_floating(instruction.type)) return from_double(Scalar::f16, 1);
  return instruction.source_type == Type::f16x2 ? 0xffff : ~Bits{0};
}

}  // namespace

Handler comparison_handler(const Instruction& instruction, Settings& settings) {
  const Type type = instruction.source_type;
  settings.truth = truth_of(instruction);
  for (const auto& [word, outcomes] : relations) {
    if (instruction.has(word)) settings.relations = static_cast<std::uint8_t>(outcomes);
  }
  if (instruction.name == "slct") {
    if (type == Type::s32) return lanewise([](Bits a, Bits b, std::int32_t c) { return c >= 0 ? a : b; });
    return lanewise([](Bits a, Bits b, float c, Settings s) { return flushed(c, s) >= 0 ? a : b; });
  }
  if (instruction.name == "testp") {
    if (type == Type::f32) return lanewise([](float a, Settings s) { return is_in_class(a, s); });
    return lanewise([](double a, Settings s) { return is_in_class(a, s); });
  }
  switch (type) {
    case Type::f32:
      return lanewise([](float a, float b, Settings s) { return compare(flushed(a, s), flushed(b, s), s); });
    case Type::f64: return lanewise([](double a, double b, Settings s) { return compare(a, b, s); });
    case Type::f16: return lanewise([](Bits a, Bits b, Settings s) { return compare_halves(a, b, s); });
    case Type::f16x2:
      return lanewise([](Bits a, Bits b, Settings s) {
        return compare_halves(a, b, s) | (compare_halves(a >> 16, b >> 16, s) << 16);
      });
    default:
      return by_integer_type(type, []<typename T>(T) {
        return lanewise([](T a, T b, Settings s) { return compare(a, b, s); });
      });
  }
}

}  // namespace warpwalk::cpu
