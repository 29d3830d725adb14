// <cuda_fp8.h>: its types, to and from floats.
#pragma once

#include <cuda_bf16.h>

typedef unsigned char __nv_fp8_storage_t;

// `Fraction` bits follow the exponent. `Largest` is the bits of the largest number, at which a conversion stops.
template <int Fraction, int Largest>
struct __Fp8Format {
  static constexpr int lowest_power = 2 - (1 << (6 - Fraction));

  static __device__ unsigned bits(float a) {
    if (a != a) return 0x7f;
    const float size = fminf(fabsf(a), value(Largest));
    const int power = max(ilogbf(size), lowest_power);
    return signbit(a) << 7 | (((power - lowest_power) << Fraction) + int(rintf(ldexpf(size, Fraction - power))));
  }
  static __device__ float value(unsigned bits) {
    const int size = bits & 0x7f, steps = max((size >> Fraction) - 1, 0);
    const float beyond = Fraction == 2 && size == Largest + 1 ? INFINITY : NAN;
    const float result = size > Largest ? beyond : ldexpf(size - (steps << Fraction), steps + lowest_power - Fraction);
    return bits & 0x80 ? -result : result;
  }
};

// A power of two, rounded up.
struct __Fp8Scale {
  static __device__ unsigned bits(float a) {
    if (a != a) return 0xff;
    return fabsf(a) <= 0x1p-127f ? 0 : min((__float_as_uint(fabsf(a)) + 0x7fffff) >> 23, 0xfeu);
  }
  static __device__ float value(unsigned bits) { return (bits & 0xff) == 0xff ? NAN : ldexpf(1, int(bits & 0xff) - 127); }
};

#define __FP8_TYPES(name, ...)                                                                                   \
  using __Fp8_##name = __VA_ARGS__;                                                                              \
  struct __nv_fp8_##name {                                                                                       \
    unsigned char __x;                                                                                           \
    __nv_fp8_##name() = default;                                                                                 \
    __device__ explicit __nv_fp8_##name(float a) : __x(__Fp8_##name::bits(a)) {}                                 \
    __device__ explicit operator float() const { return __Fp8_##name::value(__x); }                              \
  };                                                                                                             \
  struct __nv_fp8x2_##name {                                                                                     \
    using Format = __Fp8_##name;                                                                                 \
    unsigned short __x;                                                                                          \
    __nv_fp8x2_##name() = default;                                                                               \
    __device__ explicit __nv_fp8x2_##name(float2 a) : __x(Format::bits(a.x) | Format::bits(a.y) << 8) {}         \
    __device__ explicit operator float2() const {                                                                \
      const unsigned all = __x;                                                                                  \
      return {Format::value(all), Format::value(all >> 8)};                                                      \
    }                                                                                                            \
  };                                                                                                             \
  struct __nv_fp8x4_##name {                                                                                     \
    using Format = __Fp8_##name;                                                                                 \
    unsigned __x;                                                                                                \
    __nv_fp8x4_##name() = default;                                                                               \
    __device__ explicit __nv_fp8x4_##name(float4 a)                                                              \
        : __x(Format::bits(a.x) | Format::bits(a.y) << 8 | Format::bits(a.z) << 16 | Format::bits(a.w) << 24) {} \
    __device__ explicit operator float4() const {                                                                \
      const unsigned all = __x;                                                                                  \
      return {Format::value(all), Format::value(all >> 8), Format::value(all >> 16), Format::value(all >> 24)};  \
    }                                                                                                            \
  };
__FP8_TYPES(e4m3, __Fp8Format<3, 0x7e>) __FP8_TYPES(e5m2, __Fp8Format<2, 0x7b>) __FP8_TYPES(e8m0, __Fp8Scale)
