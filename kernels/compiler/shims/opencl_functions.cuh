// OpenCL C's arithmetic functions, conversions and vector loads, with OpenCL's result types.
#pragma once

#include "warpwalk_opencl_types.h"

// clang-format off
// These give a scalar function its form for vectors.
#define __CL_LIFTED(f, PART) \
  { using Result = __opencl::VectorOf<decltype(PART(f, x)), V::__size>; __CL_EACH(Result, PART, f) }
#define __CL_UNARY(f) template <__opencl::Vector V> auto f(V a) __CL_LIFTED(f, __CL_OF_ONE)
#define __CL_BINARY(f) template <__opencl::Vector V> auto f(V a, __opencl::Same<V> b) __CL_LIFTED(f, __CL_OF_TWO)
#define __CL_TERNARY(f) \
  template <__opencl::Vector V> auto f(V a, __opencl::Same<V> b, __opencl::Same<V> c) __CL_LIFTED(f, __CL_OF_THREE)

// Integers. CUDA's own min and max would widen a char or a short.
template <__opencl::Integer T> requires(sizeof(T) < 4) __opencl::Plain<T> min(T a, T b) { return min(+a, +b); }
template <__opencl::Integer T> requires(sizeof(T) < 4) __opencl::Plain<T> max(T a, T b) { return max(+a, +b); }
__CL_BINARY(min) __CL_BINARY(max)
template <typename T> T clamp(T a, __opencl::Same<T> low, __opencl::Same<T> high) { return min(max(a, low), high); }

namespace __opencl {
template <typename T> ulong bits_of(T a) { return (Unsigned<T>)a; }
template <typename T, typename From> T saturated(From a) {
  if (a < 0) return !is_signed<T> || a < (long)lowest<T> ? lowest<T> : (T)a;
  return (Unsigned<From>)a > (ulong)highest<T> ? highest<T> : (T)a;
}
template <Integer T> Unsigned<Plain<T>> magnitude(T a) { return a < 0 ? 0 - (Unsigned<decltype(+a)>)a : a; }
inline float magnitude(float a) { return fabsf(a); }
inline double magnitude(double a) { return fabs(a); }
__CL_UNARY(magnitude)
}
// CUDA's gives a signed number, and cannot be overloaded to give an unsigned one.
#define abs(...) __opencl::magnitude(__VA_ARGS__)

// In the body, T is the type of `a`, `b` and `c`, and W one twice as wide.
#define __CL_INTEGER(Result, name, parameters, ...)                                          \
  template <__opencl::Integer A, typename T = __opencl::Plain<A>>                            \
  Result name parameters { using namespace __opencl; using W = Wide<T>; return __VA_ARGS__; }
#define __CL_INTEGER_1(name, ...) __CL_INTEGER(T, name, (A a), __VA_ARGS__) __CL_UNARY(name)
#define __CL_INTEGER_2(Result, name, ...) \
  __CL_INTEGER(Result, name, (A a, __opencl::Same<T> b), __VA_ARGS__) __CL_BINARY(name)
#define __CL_INTEGER_3(name, ...) \
  __CL_INTEGER(T, name, (A a, __opencl::Same<T> b, __opencl::Same<T> c), __VA_ARGS__) __CL_TERNARY(name)
__CL_INTEGER_1(popcount, __popcll(bits_of<T>(a)))
__CL_INTEGER_1(clz, __clzll(bits_of<T>(a)) - (64 - width<T>))
__CL_INTEGER_2(__opencl::Unsigned<T>, abs_diff, a > b ? bits_of<T>(a) - bits_of(b) : bits_of(b) - bits_of<T>(a))
__CL_INTEGER_2(T, rotate, bits_of<T>(a) << (b & (width<T> - 1)) | bits_of<T>(a) >> (-bits_of(b) & (width<T> - 1)))
__CL_INTEGER_2(T, mul_hi, (W)a * b >> width<T>)
__CL_INTEGER_2(T, hadd, ((W)a + b) >> 1)
__CL_INTEGER_2(T, rhadd, ((W)a + b + 1) >> 1)
__CL_INTEGER_2(T, add_sat, saturated<T>((W)a + b))
__CL_INTEGER_2(T, sub_sat, saturated<T>((Signed<W>)a - (Signed<W>)b))
__CL_INTEGER_3(mad_hi, bits_of(mul_hi(a, b)) + bits_of(c))
__CL_INTEGER_3(mad_sat, saturated<T>((W)a * b + c))
template <__opencl::Integer T> __opencl::Wide<T> upsample(T a, __opencl::Unsigned<T> b) {
  return __opencl::bits_of(a) << __opencl::width<T> | b;
}
template <__opencl::Vector V, __opencl::Vector U> auto upsample(V a, U b) __CL_LIFTED(upsample, __CL_OF_TWO)
template <typename A, typename B> auto mul24(A a, B b) { return a * b; }
#define mad24 mad

// Reals. CUDA has the scalar forms, but takes a float and an integer as doubles.
#define __CL_REAL_BINARY(f)                                                    \
  template <__opencl::Integer T> float f(float a, T b) { return f(a, (float)b); } \
  template <__opencl::Integer T> float f(T a, float b) { return f((float)a, b); } \
  __CL_BINARY(f)
__CL_UNARY(fabs) __CL_UNARY(sqrt) __CL_UNARY(rsqrt) __CL_UNARY(exp) __CL_UNARY(exp2) __CL_UNARY(exp10)
__CL_UNARY(log) __CL_UNARY(log2) __CL_UNARY(log10) __CL_UNARY(sin) __CL_UNARY(cos) __CL_UNARY(tan)
__CL_UNARY(tanh) __CL_UNARY(floor) __CL_UNARY(ceil) __CL_UNARY(round) __CL_UNARY(rint) __CL_UNARY(trunc)
__CL_REAL_BINARY(fmin) __CL_REAL_BINARY(fmax) __CL_REAL_BINARY(pow) __CL_REAL_BINARY(fmod)
__CL_REAL_BINARY(atan2) __CL_REAL_BINARY(hypot) __CL_REAL_BINARY(copysign) __CL_REAL_BINARY(fdim)
__CL_REAL_BINARY(remainder) __CL_REAL_BINARY(nextafter)
__CL_TERNARY(fma)
inline float nan(uint) { return NAN; }
inline float nan(int) { return NAN; }
inline double nan(ulong) { return NAN; }
template <__opencl::Number T> auto pown(T a, int power) { return pow(a, (T)power); }
template <__opencl::Vector V> V pown(V a, __opencl::VectorOf<int, V::__size> b) { __CL_EACH(V, __CL_OF_TWO, pown) }
template <__opencl::Number A, __opencl::Number B> auto powr(A a, B b) {
  const bool is_open = a < 0 || (b == 0 && (a == 0 || !isfinite(1.0 * a))) || (a == 1 && !isfinite(1.0 * b));
  return is_open ? NAN : pow(a == 0 ? 0 : a, b);
}
__CL_BINARY(powr)

// These exist only for floats, so an integer or a double becomes one.
#define __CL_FAST_1(name, ...)                                                                    \
  inline float native_##name(float a) { return __VA_ARGS__; } __CL_UNARY(native_##name)           \
  inline float half_##name(float a) { return __VA_ARGS__; } __CL_UNARY(half_##name)
#define __CL_FAST_2(name, ...)                                                                    \
  inline float native_##name(float a, float b) { return __VA_ARGS__; } __CL_BINARY(native_##name) \
  inline float half_##name(float a, float b) { return __VA_ARGS__; } __CL_BINARY(half_##name)
__CL_FAST_1(cos, cosf(a)) __CL_FAST_1(sin, sinf(a)) __CL_FAST_1(tan, tanf(a)) __CL_FAST_1(exp, expf(a))
__CL_FAST_1(exp2, exp2f(a)) __CL_FAST_1(exp10, exp10f(a)) __CL_FAST_1(log, logf(a)) __CL_FAST_1(log2, log2f(a))
__CL_FAST_1(log10, log10f(a)) __CL_FAST_1(sqrt, sqrtf(a)) __CL_FAST_1(rsqrt, rsqrtf(a)) __CL_FAST_1(recip, 1 / a)
__CL_FAST_2(powr, powf(a, b)) __CL_FAST_2(divide, a / b)
template <__opencl::Number T, __opencl::Vector V> V native_divide(T a, V b) { return a / b; }
template <__opencl::Number T, __opencl::Vector V> V half_divide(T a, V b) { return a / b; }
#define fast_length length
#define fast_distance distance
#define fast_normalize normalize

template <typename A, typename B, typename C> auto mad(A a, B b, C c) { return a * b + c; }
template <typename A, typename B, typename C> auto mix(A a, B b, C c) { return a + (b - a) * c; }
template <typename T> T degrees(T a) { return a * T(180 / M_PI); }
template <typename T> T radians(T a) { return a * T(M_PI / 180); }
template <__opencl::Number T> T sign(T a) { return a == 0 ? a : (a > 0) - (a < 0); }
__CL_UNARY(sign)
template <__opencl::Number A, __opencl::Number B> auto step(A edge, B a) { return decltype(edge + a)(!(a < edge)); }
template <__opencl::Number A, __opencl::Number B, __opencl::Number C> auto smoothstep(A low, B high, C a) {
  using T = decltype(low + high + a);
  const T part = clamp(((T)a - low) / ((T)high - low), 0, 1);
  return part * part * (3 - 2 * part);
}
template <__opencl::Number T> T sincos(T a, T* cosine) { return *cosine = cos(a), sin(a); }

// Choices. Those between vectors go by the top bit.
template <__opencl::Number A, __opencl::Number B, __opencl::Number C>
auto select(A a, B b, C takes_b) { return takes_b ? b : a; }
#define __CL_SELECTED(unused, m) ((__opencl::Signed<decltype(c.m)>)c.m < 0 ? b.m : a.m)
template <__opencl::Vector V, __opencl::Vector C> V select(V a, __opencl::Same<V> b, C c) { __CL_EACH(V, __CL_SELECTED, ) }
template <__opencl::Number T> T bitselect(T a, __opencl::Same<T> b, __opencl::Same<T> c) {
  using Word = __opencl::Unsigned<T>;
  const Word mask = __builtin_bit_cast(Word, c);
  return __builtin_bit_cast(T, Word((__builtin_bit_cast(Word, a) & ~mask) | (__builtin_bit_cast(Word, b) & mask)));
}
__CL_TERNARY(bitselect)
template <typename T> int any(T a) {
  if constexpr (__opencl::Number<T>) return a < 0;
  else if constexpr (T::__size == 2) return (a.x | a.y) < 0;
  else if constexpr (T::__size == 3) return (a.x | a.y | a.z) < 0;
  else return (a.x | a.y | a.z | a.w) < 0;
}
template <typename T> int all(T a) { return !any(~a); }

// Geometry. A length may not overflow or vanish on the way, as a sum of squares would.
template <__opencl::Vector V> auto dot(V a, V b) {
  if constexpr (V::__size == 2) return a.x * b.x + a.y * b.y;
  else if constexpr (V::__size == 3) return a.x * b.x + a.y * b.y + a.z * b.z;
  else return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}
template <__opencl::Number T> T dot(T a, T b) { return a * b; }
template <typename T> auto length(T a) {
  if constexpr (__opencl::Number<T>) return fabs(a);
  else if constexpr (T::__size == 2) return hypot(a.x, a.y);
  else if constexpr (T::__size == 3) return hypot(hypot(a.x, a.y), a.z);
  else return hypot(hypot(a.x, a.y), hypot(a.z, a.w));
}
template <typename T> auto distance(T a, T b) { return length(a - b); }
template <typename T> T normalize(T a) {
  const auto divisor = length(a);
  return divisor == 0 ? a : a / divisor;
}
template <__opencl::Vector V> V cross(V a, V b) {
  V c = 0;
  c.x = a.y * b.z - a.z * b.y;
  c.y = a.z * b.x - a.x * b.z;
  c.z = a.x * b.y - a.y * b.x;
  return c;
}

// Conversions.
namespace __opencl {
enum class Rounding { usual, nearest, zero, up, down };

#define __CL_ROUNDED(From, To, function)                                  \
  template <Rounding mode> To rounded(From a, To) {                       \
    if constexpr (mode == Rounding::zero) return function##_rz(a);        \
    else if constexpr (mode == Rounding::up) return function##_ru(a);     \
    else return function##_rd(a);                                         \
  }
__CL_ROUNDED(long, float, __ll2float) __CL_ROUNDED(ulong, float, __ull2float)
__CL_ROUNDED(long, double, __ll2double) __CL_ROUNDED(ulong, double, __ull2double)
__CL_ROUNDED(double, float, __double2float)

template <typename To, bool saturates, Rounding mode, Number From> To convert(From a) {
  if constexpr (!Integer<To>) {
    if constexpr (mode <= Rounding::nearest || (!Integer<From> && sizeof(From) <= sizeof(To))) return a;
    else if constexpr (Integer<From>) return rounded<mode>(a + 0L, To());
    else return rounded<mode>(a, To());
  } else if constexpr (Integer<From>) {
    if constexpr (saturates) return saturated<To>(+a);
    else return a;
  } else {
    if constexpr (mode == Rounding::nearest) a = rint(a);
    if constexpr (mode == Rounding::up) a = ceil(a);
    if constexpr (mode == Rounding::down) a = floor(a);
    if constexpr (saturates) return a != a ? 0 : a <= lowest<To> ? lowest<To> : a >= highest<To> ? highest<To> : (To)a;
    else return a;
  }
}
#define __CL_CONVERTED(unused, m) convert<decltype(To::m), saturates, mode>(a.m)
template <Vector To, bool saturates, Rounding mode, Vector From> requires((int)To::__size == From::__size)
To convert(From a) { __CL_EACH(To, __CL_CONVERTED, ) }
}

#define __CL_CONVERSION(name, To, saturates, mode)                                                   \
  template <typename From> auto name(From a) -> decltype(__opencl::convert<To, saturates, __opencl::Rounding::mode>(a)) { \
    return __opencl::convert<To, saturates, __opencl::Rounding::mode>(a);                            \
  }
#define __CL_CONVERSIONS(name, To, saturates)                                                        \
  __CL_CONVERSION(name, To, saturates, usual) __CL_CONVERSION(name##_rte, To, saturates, nearest)    \
  __CL_CONVERSION(name##_rtz, To, saturates, zero) __CL_CONVERSION(name##_rtp, To, saturates, up)    \
  __CL_CONVERSION(name##_rtn, To, saturates, down)
#define __CL_CASTS_TO(name, To)                                                                      \
  __CL_CONVERSIONS(convert_##name, To, false) __CL_CONVERSIONS(convert_##name##_sat, To, true)       \
  template <typename From> To as_##name(From a) { return __builtin_bit_cast(To, (__opencl::Plain<From>)a); }
#define __CL_CASTS(T)                                                                                \
  __CL_CASTS_TO(T, T) __CL_CASTS_TO(T##2, __opencl::T##2) __CL_CASTS_TO(T##3, __opencl::T##3)        \
  __CL_CASTS_TO(T##4, __opencl::T##4)
__CL_FOR_SCALARS(__CL_CASTS)

#define __CL_LOAD(unused, m) first[__CL_INDEX_##m]
#define __CL_INDEX_x 0
#define __CL_INDEX_y 1
#define __CL_INDEX_z 2
#define __CL_INDEX_w 3
#define __CL_LOAD_AND_STORE(size)                                                                    \
  template <typename T> auto vload##size(size_t at, const T* array) {                              \
    using V = __opencl::VectorOf<T, size>;                                                         \
    const T* first = array + at * size;                                                             \
    __CL_EACH(V, __CL_LOAD, )                                                                       \
  }                                                                                                  \
  template <typename T> void vstore##size(__opencl::VectorOf<T, size> a, size_t at, T* array) {   \
    array[at * size] = a.x;                                                                          \
    array[at * size + 1] = a.y;                                                                      \
    if constexpr (size > 2) array[at * size + 2] = a.z;                                              \
    if constexpr (size > 3) array[at * size + 3] = a.w;                                              \
  }
__CL_LOAD_AND_STORE(2) __CL_LOAD_AND_STORE(3) __CL_LOAD_AND_STORE(4)
    // clang-format on
