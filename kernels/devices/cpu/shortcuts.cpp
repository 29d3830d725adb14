// The commonest instructions in AVX2, four lanes at a time. The handlers say what is right: a shortcut gives
// the same bits within the result's width, or gives up. It does so for an overflow, and for a NaN, whose bits
// depend on the order of operands.

#include "kernels/devices/cpu/op.hpp"

#ifdef __x86_64__
#include <immintrin.h>

// Not a compiler flag, which would also let AVX2 into the inline functions that other files share.
#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,fma"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2,fma")
#endif

namespace warpwalk::cpu {
namespace {

// Views of four lanes. In those of 32-bit numbers, every second one is a lane's meaningless upper half.
using Quad [[gnu::vector_size(32), gnu::may_alias]] = Bits;
using Longs [[gnu::vector_size(32)]] = std::int64_t;
using Ints [[gnu::vector_size(32)]] = std::int32_t;
using Words [[gnu::vector_size(32)]] = std::uint32_t;
using Floats [[gnu::vector_size(32)]] = float;
using Doubles [[gnu::vector_size(32)]] = double;

constexpr std::size_t quads = warp_size / 4;
constexpr Bits low_half = 0xffffffff;
constexpr Bits int_sign = Bits{1} << 31;
constexpr Bits long_sign = Bits{1} << 63;

template <typename To, typename From>
To as(From value) {
  return __builtin_bit_cast(To, value);
}

// The upper halves are cleared, since as floats they could be subnormal, which is slow.
template <typename View>
View view(Quad bits) {
  return as<View>(std::is_same_v<View, Floats> ? bits & low_half : bits);
}

struct Four {
  Quad a, b, c;
  Settings settings;
};

struct Outcome {
  Quad value;
  Quad doubt{};  // Not 0 in a lane that needs the handler.
};

Quad chosen(LaneMask lanes, std::size_t quad) {
  const Quad bits = Quad{1, 2, 4, 8} << (4 * quad);
  return as<Quad>((bits & lanes) == bits);
}

template <typename Function, bool whole>
bool apply(const Op& op, Row* registers, LaneMask lanes) {
  const auto* a = reinterpret_cast<const Quad*>(registers + op.inputs[0]);
  const auto* b = reinterpret_cast<const Quad*>(registers + op.inputs[1]);
  const auto* c = reinterpret_cast<const Quad*>(registers + op.inputs[2]);
  auto* result = reinterpret_cast<Quad*>(registers + op.results[0]);
  Quad values[quads];
  Quad doubt{};
#pragma GCC unroll 8
  for (std::size_t k = 0; k < quads; ++k) {
    const Outcome outcome = Function{}(Four{a[k], b[k], c[k], op.settings});
    values[k] = outcome.value;
    doubt |= whole ? outcome.doubt : outcome.doubt & chosen(lanes, k);
  }
  if (_mm256_testz_si256(as<__m256i>(doubt), as<__m256i>(doubt)) == 0) return false;
#pragma GCC unroll 8
  for (std::size_t k = 0; k < quads; ++k)
    result[k] = whole ? values[k] : (chosen(lanes, k) != 0 ? values[k] : result[k]);
  return true;
}

template <typename Function>
[[gnu::flatten]] bool run(const Op& op, Row* registers, LaneMask lanes) {
  return lanes == all_lanes ? apply<Function, true>(op, registers, lanes)
                            : apply<Function, false>(op, registers, lanes);
}

template <typename Function>
Shortcut of(Function /*function*/) {
  return run<Function>;
}

Quad signed_product(Quad a, Quad b) { return as<Quad>(_mm256_mul_epi32(as<__m256i>(a), as<__m256i>(b))); }
Quad unsigned_product(Quad a, Quad b) { return as<Quad>(_mm256_mul_epu32(as<__m256i>(a), as<__m256i>(b))); }
Quad sign_extended(Quad a) { return signed_product(a, Quad{} + 1); }

template <Bits sign>
Shortcut guarded_sum(const Instruction& instruction) {
  if (instruction.name == "add")
    return of([](Four x) { return Outcome{x.a + x.b, ~(x.a ^ x.b) & (x.a ^ (x.a + x.b)) & sign}; });
  return of([](Four x) { return Outcome{x.a - x.b, (x.a ^ x.b) & (x.a ^ (x.a - x.b)) & sign}; });
}

Quad beyond_int(Quad a) { return (a + int_sign) & ~low_half; }

Shortcut guarded(const Instruction& instruction) {
  const bool is_long = instruction.type == Type::s64;
  if (instruction.name != "mul")
    return is_long ? guarded_sum<long_sign>(instruction) : guarded_sum<int_sign>(instruction);
  if (is_long)
    return of([](Four x) { return Outcome{signed_product(x.a, x.b), beyond_int(x.a) | beyond_int(x.b)}; });
  return of([](Four x) { return Outcome{signed_product(x.a, x.b), beyond_int(signed_product(x.a, x.b))}; });
}

// Doubles divide numbers below 2^31 exactly enough. Adding 2^52 puts a whole number in a double's low bits.
Outcome quotient(Quad a, Quad b) {
  const Doubles shift = Doubles{} + 0x1p52;
  const Doubles x = as<Doubles>((a & low_half) | as<Quad>(shift)) - shift;
  const Doubles y = as<Doubles>((b & low_half) | as<Quad>(shift)) - shift;
  return {as<Quad>(as<Doubles>(_mm256_floor_pd(x / y)) + shift), (a | b | (b - 1)) & int_sign};
}

template <typename View>
Shortcut extreme(const Instruction& instruction) {
  if (instruction.name == "min")
    return of([](Four x) {
      return Outcome{as<Quad>(view<View>(x.a) < view<View>(x.b) ? view<View>(x.a) : view<View>(x.b))};
    });
  return of([](Four x) {
    return Outcome{as<Quad>(view<View>(x.a) > view<View>(x.b) ? view<View>(x.a) : view<View>(x.b))};
  });
}

Shortcut on_words(const Instruction& instruction) {
  const std::string& name = instruction.name;
  const bool has_sign = is_signed(instruction.type);
  const bool is_low = instruction.has("lo");
  if (name == "mul" && (is_low || instruction.has("wide"))) {
    if (has_sign) return of([](Four x) { return Outcome{signed_product(x.a, x.b)}; });
    return of([](Four x) { return Outcome{unsigned_product(x.a, x.b)}; });
  }
  if (name == "mad" && (is_low || instruction.has("wide"))) {
    if (has_sign) return of([](Four x) { return Outcome{signed_product(x.a, x.b) + x.c}; });
    return of([](Four x) { return Outcome{unsigned_product(x.a, x.b) + x.c}; });
  }
  if (name == "shr") {
    if (has_sign)
      return of(
          [](Four x) { return Outcome{as<Quad>(_mm256_srav_epi32(as<__m256i>(x.a), as<__m256i>(x.b)))}; });
    return of(
        [](Four x) { return Outcome{as<Quad>(_mm256_srlv_epi32(as<__m256i>(x.a), as<__m256i>(x.b)))}; });
  }
  if (name == "min" || name == "max")
    return has_sign ? extreme<Ints>(instruction) : extreme<Words>(instruction);
  if (name == "div") return of([](Four x) { return quotient(x.a, x.b); });
  if (name != "rem") return nullptr;
  return of([](Four x) {
    const Outcome times = quotient(x.a, x.b);
    return Outcome{x.a - unsigned_product(times.value, x.b), times.doubt};
  });
}

Shortcut on_integers(const Instruction& instruction) {
  const std::string& name = instruction.name;
  if (instruction.may_overflow) return guarded(instruction);
  if (name == "add") return of([](Four x) { return Outcome{x.a + x.b}; });
  if (name == "sub") return of([](Four x) { return Outcome{x.a - x.b}; });
  if (name == "neg") return of([](Four x) { return Outcome{0 - x.a}; });
  if (name == "and") return of([](Four x) { return Outcome{x.a & x.b}; });
  if (name == "or") return of([](Four x) { return Outcome{x.a | x.b}; });
  if (name == "xor") return of([](Four x) { return Outcome{x.a ^ x.b}; });
  if (name == "not") return of([](Four x) { return Outcome{~x.a}; });
  if (name == "shl")
    return of([](Four x) {
      return Outcome{as<Quad>(_mm256_sllv_epi64(as<__m256i>(x.a), as<__m256i>(x.b & low_half)))};
    });
  if (size_of(instruction.type) != 8) return size_of(instruction.type) == 4 ? on_words(instruction) : nullptr;
  if (name == "mul" && instruction.has("lo")) return of([](Four x) { return Outcome{x.a * x.b}; });
  if (name == "mad" && instruction.has("lo")) return of([](Four x) { return Outcome{(x.a * x.b) + x.c}; });
  if (name != "shr" || is_signed(instruction.type)) return nullptr;
  return of([](Four x) {
    return Outcome{as<Quad>(_mm256_srlv_epi64(as<__m256i>(x.a), as<__m256i>(x.b & low_half)))};
  });
}

Outcome unless_nan(Floats value) {
  return {as<Quad>(value), as<Quad>(_mm256_cmp_ps(value, value, _CMP_UNORD_Q)) & low_half};
}
Outcome unless_nan(Doubles value) {
  return {as<Quad>(value), as<Quad>(_mm256_cmp_pd(value, value, _CMP_UNORD_Q))};
}
Floats fused(Floats a, Floats b, Floats c) { return _mm256_fmadd_ps(a, b, c); }
Doubles fused(Doubles a, Doubles b, Doubles c) { return _mm256_fmadd_pd(a, b, c); }
Floats root(Floats a) { return _mm256_sqrt_ps(a); }
Doubles root(Doubles a) { return _mm256_sqrt_pd(a); }

template <typename View>
Outcome pick(Four x, Quad takes_second, Quad if_equal) {
  const View a = view<View>(x.a);
  const View b = view<View>(x.b);
  const Quad are_equal = as<Quad>(a == b);
  const Quad picked = (x.b & takes_second) | (x.a & ~takes_second);
  return {(if_equal & are_equal) | (picked & ~are_equal), unless_nan(a).doubt | unless_nan(b).doubt};
}

template <typename View>
Shortcut on_floating(const std::string& name) {
  if (name == "add") return of([](Four x) { return unless_nan(view<View>(x.a) + view<View>(x.b)); });
  if (name == "sub") return of([](Four x) { return unless_nan(view<View>(x.a) - view<View>(x.b)); });
  if (name == "mul") return of([](Four x) { return unless_nan(view<View>(x.a) * view<View>(x.b)); });
  if (name == "div") return of([](Four x) { return unless_nan(view<View>(x.a) / view<View>(x.b)); });
  if (name == "neg") return of([](Four x) { return unless_nan(-view<View>(x.a)); });
  if (name == "sqrt") return of([](Four x) { return unless_nan(root(view<View>(x.a))); });
  if (name == "abs") return of([](Four x) { return unless_nan(view<View>(x.a & ~as<Quad>(-View{}))); });
  // Of two equal numbers, a negative zero is the lower.
  if (name == "min")
    return of([](Four x) { return pick<View>(x, as<Quad>(view<View>(x.b) < view<View>(x.a)), x.a | x.b); });
  if (name == "max")
    return of([](Four x) { return pick<View>(x, as<Quad>(view<View>(x.b) > view<View>(x.a)), x.a & x.b); });
  if (name != "fma") return nullptr;
  return of([](Four x) { return unless_nan(fused(view<View>(x.a), view<View>(x.b), view<View>(x.c))); });
}

template <typename View>
Shortcut comparison() {
  return of([](Four x) {
    const auto counts = [&](std::uint8_t relation) {
      return (x.settings.relations & relation) != 0 ? Bits{1} : 0;
    };
    const View a = view<View>(x.a);
    const View b = view<View>(x.b);
    const Quad ordered = (as<Quad>(a < b) & counts(less)) | (as<Quad>(a == b) & counts(equal)) |
                         (as<Quad>(a > b) & counts(greater));
    if constexpr (std::is_same_v<View, Floats> || std::is_same_v<View, Doubles>) {
      return Outcome{ordered, unless_nan(a).doubt | unless_nan(b).doubt};
    } else {
      return Outcome{ordered};
    }
  });
}

Shortcut comparison(Type type) {
  switch (type) {
    case Type::s32: return comparison<Ints>();
    case Type::b32:
    case Type::u32: return comparison<Words>();
    case Type::s64: return comparison<Longs>();
    case Type::b64:
    case Type::u64: return comparison<Quad>();
    case Type::f32: return comparison<Floats>();
    case Type::f64: return comparison<Doubles>();
    default: return nullptr;
  }
}

__m128 low_floats(Quad a) {
  return _mm256_castps256_ps128(_mm256_permutevar8x32_ps(as<__m256>(a), as<__m256i>(Ints{0, 2, 4, 6})));
}
Floats spread_out(__m128 floats) { return as<Floats>(_mm256_cvtepu32_epi64(as<__m128i>(floats))); }

Shortcut conversion(const Instruction& instruction) {
  const Type to = instruction.type;
  const Type from = instruction.source_type;
  if (to == Type::f32 && from == Type::s32)
    return of([](Four x) { return Outcome{as<Quad>(_mm256_cvtepi32_ps(as<__m256i>(x.a)))}; });
  if (to == Type::f32 && from == Type::u32)
    return of([](Four x) { return Outcome{as<Quad>(_mm256_cvtepi32_ps(as<__m256i>(x.a))), x.a & int_sign}; });
  if (to == Type::f64 && from == Type::f32)
    return of([](Four x) { return unless_nan(Doubles{_mm256_cvtps_pd(low_floats(x.a))}); });
  if (to == Type::f32 && from == Type::f64)
    return of([](Four x) { return unless_nan(spread_out(_mm256_cvtpd_ps(as<__m256d>(x.a)))); });
  if (is_floating(to) || is_floating(from) || size_of(instruction.results[0].type) != size_of(to))
    return nullptr;
  if (size_of(to) <= size_of(from)) return of([](Four x) { return Outcome{x.a}; });
  if (from == Type::s32) return of([](Four x) { return Outcome{sign_extended(x.a)}; });
  return from == Type::u32 ? of([](Four x) { return Outcome{x.a & low_half}; }) : nullptr;
}

// A cast from float to int. The processor gives the lowest int for all that does not fit.
Outcome truncated(Quad a) {
  const Quad whole = as<Quad>(_mm256_cvttps_epi32(view<Floats>(a)));
  return {whole, as<Quad>(whole == int_sign)};
}

// Whether every lane's int is within its row, even in lanes that do not run.
bool all_in_row(const Op& op, Row* registers, LaneMask /*lanes*/) {
  const auto* indices = reinterpret_cast<const Quad*>(registers + op.inputs[0]);
  auto most = as<Words>(indices[0]);
#pragma GCC unroll 8
  for (std::size_t k = 1; k < quads; ++k) most = as<Words>(indices[k]) > most ? as<Words>(indices[k]) : most;
  const auto length = as<Longs>(*reinterpret_cast<const Quad*>(registers + op.inputs[1]));
  return _mm256_movemask_pd(as<__m256d>(length > as<Longs>(as<Quad>(most) & low_half))) == 0xf;
}

Shortcut choose(const Instruction& instruction, const Settings& settings) {
  if (instruction.action == Action::check)
    return instruction.fault == FaultKind::row_overrun && instruction.type == Type::u32 ? all_in_row
                                                                                        : nullptr;
  const std::string& name = instruction.name;
  if (settings.flush || settings.saturate || settings.rectify) return nullptr;
  if (name == "div" && instruction.has("approx")) return nullptr;
  if (instruction.has("rzi") && instruction.type == Type::s32 && instruction.source_type == Type::f32 &&
      instruction.results[0].type == Type::b32)
    return of([](Four x) { return truncated(x.a); });
  if (settings.to_integer || !settings.rounding.is_nearest()) return nullptr;
  if (name == "mov") return of([](Four x) { return Outcome{x.a}; });
  if (name == "selp") return of([](Four x) { return Outcome{(x.c & 1) != 0 ? x.a : x.b}; });
  if (name == "setp") return comparison(instruction.source_type);
  if (name == "cvt") return conversion(instruction);
  if (instruction.type == Type::f32) return on_floating<Floats>(name);
  if (instruction.type == Type::f64) return on_floating<Doubles>(name);
  return is_floating(instruction.type) ? nullptr : on_integers(instruction);
}

}  // namespace
}  // namespace warpwalk::cpu

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif
#endif

namespace warpwalk::cpu {

Shortcut shortcut_for([[maybe_unused]] const Instruction& instruction,
                      [[maybe_unused]] const Settings& settings) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return choose(instruction, settings);
#endif
  return nullptr;
}

}  // namespace warpwalk::cpu
