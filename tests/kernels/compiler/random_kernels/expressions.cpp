#include "tests/kernels/compiler/random_kernels/expressions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "kernels/base/error.hpp"

namespace warpwalk::tests {
namespace {

// Each with the type of its result. All are exact, so every device must give the same bits.
constexpr auto intrinsics = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"i32", "__popc({u32})"},
    {"i32", "__popcll({u64})"},
    {"i32", "__clz({i32})"},
    {"i32", "__clzll({i64})"},
    {"i32", "__ffs({i32})"},
    {"i32", "__ffsll({i64})"},
    {"i32", "__mulhi({i32}, {i32})"},
    {"i32", "__mul24({i32}, {i32})"},
    {"i32", "__hadd({i32}, {i32})"},
    {"i32", "__rhadd({i32}, {i32})"},
    {"i32", "min({i32}, {i32})"},
    {"i32", "abs({i32} | 1)"},
    {"i32", "__float2int_rn({f32})"},
    {"u32", "__float2uint_ru({f32})"},
    {"u32", "__brev({u32})"},
    {"u32", "__umulhi({u32}, {u32})"},
    {"u32", "__umul24({u32}, {u32})"},
    {"u32", "__uhadd({u32}, {u32})"},
    {"u32", "__sad({i32}, {i32}, {u32})"},
    {"u32", "__usad({u32}, {u32}, {u32})"},
    {"u32", "__funnelshift_l({u32}, {u32}, {u32})"},
    {"u32", "__funnelshift_rc({u32}, {u32}, {u32})"},
    {"u32", "__byte_perm({u32}, {u32}, {u32})"},
    {"u32", "__vaddus4({u32}, {u32})"},
    {"u32", "__vmaxs4({u32}, {u32})"},
    {"u32", "max({u32}, {u32})"},
    {"u32", "bits_of({f32})"},
    {"i64", "__mul64hi({i64}, {i64})"},
    {"i64", "max({i64}, {i64})"},
    {"i64", "llabs({i64} | 1)"},
    {"u64", "__brevll({u64})"},
    {"u64", "__umul64hi({u64}, {u64})"},
    {"u64", "min({u64}, {u64})"},
    {"u64", "bits_of({f64})"},
    {"f32", "real_of({u32})"},
    {"f32", "fmaf({f32}, {f32}, {f32})"},
    {"f32", "sqrtf(fabsf({f32}))"},
    {"f32", "floorf({f32})"},
    {"f32", "roundf({f32})"},
    {"f32", "rintf({f32})"},
    {"f32", "fmodf({f32}, {f32})"},
    {"f32", "ldexpf({f32}, {i8})"},
    {"f32", "copysignf({f32}, {i8})"},
    // C leaves open which zero is the lesser.
    {"f32", "(fminf({f32}, {f32}) + 0)"},
    {"f32", "__saturatef({f32})"},
    {"f32", "__fadd_rd({f32}, {f32})"},
    {"f32", "__fmul_ru({f32}, {f32})"},
    {"f32", "__fdiv_rz({f32}, {f32})"},
    {"f32", "__ll2float_ru({i64})"},
    {"f32", "__double2float_rz({f64})"},
    {"f64", "real_of({u64})"},
    {"f64", "fma({f64}, {f64}, {f64})"},
    {"f64", "sqrt(fabs({f64}))"},
    {"f64", "ceil({f64})"},
    {"f64", "trunc({f64})"},
    {"f64", "round({f64})"},
    {"f64", "(fmax({f64}, {f64}) + 0)"},
    {"f64", "__dmul_rd({f64}, {f64})"},
    {"f64", "__ll2double_rz({i64})"},
});

}  // namespace

std::uint64_t Dice::hard_bits() {
  const std::uint64_t near = std::uint64_t{below(5)} - 2;
  switch (below(5)) {
    case 0: return near;
    case 1: return (std::uint64_t{1} << pick(std::array{7, 8, 15, 16, 23, 31, 32, 52, 63})) + near;
    case 2: return engine_() >> below(64);
    default: return engine_();
  }
}

Type type_named(std::string_view name) {
  const auto* found = std::ranges::find(scalar_types, name, &Type::name);
  require(found != scalar_types.end(), "no such type");
  return *found;
}

std::string converted(const std::string& text, Type from, Type to) {
  if (from.is_real() && !to.is_real() && to.bits > 1)
    return fmt::format("whole<{}>({}, 0x1p{})", to.name, text, to.bits - (to.is_signed() ? 1 : 0));
  return fmt::format("({}){}", to.name, text);
}

std::string Expressions::filled(std::string_view text, int depth) {
  std::string result;
  for (std::size_t open = text.find('{'); open != std::string_view::npos; open = text.find('{')) {
    const std::size_t close = text.find('}');
    result.append(text.substr(0, open))
        .append(of(type_named(text.substr(open + 1, close - open - 1)), depth));
    text.remove_prefix(close + 1);
  }
  return result.append(text);
}

std::string Expressions::of(Type type, int depth) {
  if (depth <= 0 || dice_->chance(10)) return leaf(type, depth);
  const std::uint32_t kind = dice_->below(100);
  if (kind < 15) {
    const Type from = dice_->pick(scalar_types);
    return converted(of(from, depth - 1), from, type);
  }
  if (kind < 30) {
    const auto& [result, call] = dice_->pick(intrinsics);
    return converted(filled(call, depth - 1), type_named(result), type);
  }
  if (kind < 35 && !calls.empty()) {
    const Term& call = dice_->pick(calls);
    return converted(filled(call.text, depth - 2), call.type, type);
  }
  if (kind < 42) return filled(fmt::format("({{bool}} ? {{{0}}} : {{{0}}})", type.name), depth - 1);
  if (type.bits == 1) return condition(depth);
  return type.is_real() ? real(type, depth - 1)
                        : fmt::format("({})({})", type.name, integer(type, depth - 1));
}

std::string Expressions::condition(int depth) {
  if (depth > 1 && dice_->chance(30))
    return filled(dice_->pick(std::array{"({bool} && {bool})", "({bool} || !{bool})"}), depth - 1);
  // Operands of two types meet by the usual conversions.
  const Type left = dice_->pick(scalar_types);
  const Type right = dice_->chance(70) ? left : dice_->pick(scalar_types);
  const char* relation = dice_->pick(std::array{"<", "<=", ">", ">=", "==", "!="});
  return filled(fmt::format("({{{}}} {} {{{}}})", left.name, relation, right.name), depth - 1);
}

std::string Expressions::leaf(Type type, int depth) {
  if (dice_->chance(15)) return constant(type);
  const Term* term = &dice_->pick(variables);
  for (int tries = 0; tries < 3 && term->type.name != type.name; ++tries) term = &dice_->pick(variables);
  while (depth < 0 && term->text.find('{') != std::string::npos) term = &dice_->pick(variables);
  return converted(filled(term->text, -1), term->type, type);
}

std::string Expressions::constant(Type type) {
  if (type.is_real())
    return fmt::format("({})({} / 8.0)", type.name, static_cast<int>(dice_->below(400)) - 200);
  const std::uint64_t low = dice_->hard_bits();
  if (type.bits < 128 || dice_->chance(50)) return fmt::format("({}){:#x}ULL", type.name, low);
  return fmt::format("({})((u128){:#x}ULL << 64 | {:#x}ULL)", type.name, dice_->hard_bits(), low);
}

// In a pattern, {0} is an operand, {1} one as unsigned bits, {2} half the width, and {3} the width less 1.
std::string Expressions::integer(Type type, int depth) {
  constexpr std::array patterns{"{1} + {1}",
                                "{1} - {1}",
                                "{1} * {1}",
                                "-{1}",
                                "({0} >> 1) + ({0} >> 2)",
                                "({0} >> 1) - ({0} >> 1)",
                                "({0} >> {2}) * ({0} >> {2} >> 1)",
                                "quotient({0}, {0})",
                                "modulo({0}, {0})",
                                "{0} / ({{u8}} + 1)",
                                "{0} % ({{u16}} + 1)",
                                "{0} / 10",
                                "{0} % 16",
                                "{0} & {0}",
                                "{0} | {0}",
                                "{0} ^ {0}",
                                "~{0}",
                                "{0} << ({{u8}} & {3})",
                                "{0} >> ({{i64}} & {3})",
                                "{0} << {2}",
                                "{0} >> {3}"};
  const std::string operand = fmt::format("{{{}}}", type.name);
  return filled(
      fmt::format(fmt::runtime(dice_->pick(patterns)), operand,
                  fmt::format("(u{}){}", std::max(type.bits, 32), operand), type.bits / 2, type.bits - 1),
      depth);
}

std::string Expressions::real(Type type, int depth) {
  constexpr std::array patterns{"({0} + {0})", "({0} - {0})",       "({0} * {0})",    "({0} / {0})",
                                "(-{0})",      "({0} * {0} + {0})", "({0} + {{i32}})"};
  return filled(fmt::format(fmt::runtime(dice_->pick(patterns)), fmt::format("{{{}}}", type.name)), depth);
}

}  // namespace warpwalk::tests
