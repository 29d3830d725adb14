// What __half and __nv_bfloat16 have in common.
#pragma once

// Each needs __round_to_NAME of a double, and __NAME_value of its bits.
#define __NARROW_TYPES(name, Narrow, Pair)                                                                   \
  struct alignas(2) Narrow {                                                                                 \
    unsigned short __bits;                                                                                   \
    Narrow() = default;                                                                                      \
    __device__ Narrow(float a) : __bits(__round_to_##name(a)) {}                                             \
    template <typename Number> requires(__is_arithmetic(Number))                                             \
    __device__ Narrow(Number a) : __bits(__round_to_##name(double(a))) {}                                    \
    __device__ operator float() const { return __##name##_value(__bits); }                                   \
  };                                                                                                         \
  struct alignas(4) Pair {                                                                                   \
    Narrow x, y;                                                                                             \
    Pair() = default;                                                                                        \
    __device__ Pair(Narrow low, Narrow high) : x(low), y(high) {}                                            \
  };                                                                                                         \
  __device__ inline Narrow __ushort_as_##name(unsigned short a) { Narrow r; r.__bits = a; return r; }        \
  __device__ inline Narrow __short_as_##name(short a) { return __ushort_as_##name(a); }                      \
  __device__ inline unsigned short __##name##_as_ushort(Narrow a) { return a.__bits; }                       \
  __device__ inline short __##name##_as_short(Narrow a) { return a.__bits; }

#define __NARROW_OPERATOR(Narrow, Pair, sign, name)                                                          \
  __device__ inline Pair name##2(Pair a, Pair b) { return {name(a.x, b.x), name(a.y, b.y)}; }                \
  __device__ inline Narrow name##_rn(Narrow a, Narrow b) { return name(a, b); }                              \
  __device__ inline Narrow name##_sat(Narrow a, Narrow b) { return __saturatef(name(a, b)); }                \
  __device__ inline Narrow operator sign(Narrow a, Narrow b) { return name(a, b); }                          \
  __device__ inline Pair operator sign(Pair a, Pair b) { return name##2(a, b); }                             \
  __device__ inline Narrow& operator sign##=(Narrow& a, Narrow b) { return a = name(a, b); }                 \
  __device__ inline Pair& operator sign##=(Pair& a, Pair b) { return a = name##2(a, b); }
#define __NARROW_RELATION(Narrow, Pair, sign, name)                                                          \
  __device__ inline bool __h##name##u(Narrow a, Narrow b) { return __hisnan(a) || __hisnan(b) || float(a) sign float(b); } \
  __device__ inline bool __h##name(Narrow a, Narrow b) { return !__hisnan(a) & !__hisnan(b) & (float(a) sign float(b)); } \
  __device__ inline bool operator sign(Narrow a, Narrow b) { return float(a) sign float(b); }                \
  __device__ inline Pair __h##name##2(Pair a, Pair b) { return {__h##name(a.x, b.x), __h##name(a.y, b.y)}; } \
  __device__ inline bool __hb##name##2(Pair a, Pair b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); }
#define __NARROW_MATHS(Narrow, Pair, name, function)                                                         \
  __device__ inline Narrow h##name(Narrow a) { return function(float(a)); }                                  \
  __device__ inline Pair h2##name(Pair a) { return {h##name(a.x), h##name(a.y)}; }
#define __NARROW_INTEGER(name, Narrow, integer, Integer)                                                     \
  __device__ inline Narrow __##integer##2##name##_rn(Integer a) { return a; }                                \
  __device__ inline Integer __##name##2##integer##_rn(Narrow a) { return __float2##integer##_rn(a); }        \
  __device__ inline Integer __##name##2##integer##_rz(Narrow a) { return __float2##integer##_rz(a); }        \
  __device__ inline Integer __##name##2##integer##_rd(Narrow a) { return __float2##integer##_rd(a); }        \
  __device__ inline Integer __##name##2##integer##_ru(Narrow a) { return __float2##integer##_ru(a); }
#define __NARROW_SHUFFLE(Narrow, Pair, name)                                                                 \
  __device__ inline Pair name(unsigned mask, Pair a, int lane, int width = 32) {                             \
    return __builtin_bit_cast(Pair, name(mask, __builtin_bit_cast(unsigned, a), lane, width));               \
  }                                                                                                          \
  __device__ inline Narrow name(unsigned mask, Narrow a, int lane, int width = 32) {                         \
    a.__bits = name(mask, unsigned(a.__bits), lane, width);                                                  \
    return a;                                                                                                \
  }

// These need __hadd, __hsub, __hmul and __hfma.
#define __NARROW_FUNCTIONS(name, Narrow, Pair)                                                               \
  __device__ inline Narrow __float2##name(float a) { return a; }                                             \
  __device__ inline Narrow __float2##name##_rn(float a) { return a; }                                        \
  __device__ inline Narrow __double2##name(double a) { return a; }                                           \
  __device__ inline float __##name##2float(Narrow a) { return a; }                                           \
  __NARROW_INTEGER(name, Narrow, int, int) __NARROW_INTEGER(name, Narrow, uint, unsigned)                    \
  __device__ inline Pair make_##name##2(Narrow a, Narrow b) { return {a, b}; }                               \
  __device__ inline Pair __halves2##name##2(Narrow a, Narrow b) { return {a, b}; }                           \
  __device__ inline Pair __##name##2##name##2(Narrow a) { return {a, a}; }                                   \
  __device__ inline Pair __float2##name##2_rn(float a) { return {a, a}; }                                    \
  __device__ inline Pair __floats2##name##2_rn(float a, float b) { return {a, b}; }                          \
  __device__ inline Pair __float22##name##2_rn(float2 a) { return {a.x, a.y}; }                              \
  __device__ inline float2 __##name##22float2(Pair a) { return {a.x, a.y}; }                                 \
  __device__ inline Narrow __low2##name(Pair a) { return a.x; }                                              \
  __device__ inline Narrow __high2##name(Pair a) { return a.y; }                                             \
  __device__ inline float __low2float(Pair a) { return a.x; }                                                \
  __device__ inline float __high2float(Pair a) { return a.y; }                                               \
  __device__ inline Pair __lowhigh2highlow(Pair a) { return {a.y, a.x}; }                                    \
  __device__ inline bool __hisnan(Narrow a) { return isnan(float(a)); }                                      \
  __device__ inline int __hisinf(Narrow a) { return isinf(float(a)) ? (float(a) < 0 ? -1 : 1) : 0; }         \
  __device__ inline Narrow __hdiv(Narrow a, Narrow b) { return float(a) / float(b); }                        \
  __device__ inline Narrow __hneg(Narrow a) { return -float(a); }                                            \
  __device__ inline Narrow __habs(Narrow a) { return fabsf(a); }                                             \
  __device__ inline Narrow __hmin(Narrow a, Narrow b) { return fminf(a, b); }                                \
  __device__ inline Narrow __hmax(Narrow a, Narrow b) { return fmaxf(a, b); }                                \
  __device__ inline Narrow __hfma_sat(Narrow a, Narrow b, Narrow c) { return __saturatef(__hfma(a, b, c)); } \
  __device__ inline Pair __hneg2(Pair a) { return {__hneg(a.x), __hneg(a.y)}; }                              \
  __device__ inline Pair __habs2(Pair a) { return {__habs(a.x), __habs(a.y)}; }                              \
  __device__ inline Pair __hmin2(Pair a, Pair b) { return {__hmin(a.x, b.x), __hmin(a.y, b.y)}; }            \
  __device__ inline Pair __hmax2(Pair a, Pair b) { return {__hmax(a.x, b.x), __hmax(a.y, b.y)}; }            \
  __device__ inline Pair __hfma2(Pair a, Pair b, Pair c) { return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; } \
  __device__ inline Narrow operator-(Narrow a) { return __hneg(a); }                                         \
  __device__ inline Pair operator-(Pair a) { return __hneg2(a); }                                            \
  __NARROW_OPERATOR(Narrow, Pair, +, __hadd) __NARROW_OPERATOR(Narrow, Pair, -, __hsub)                      \
  __NARROW_OPERATOR(Narrow, Pair, *, __hmul) __NARROW_OPERATOR(Narrow, Pair, /, __hdiv)                      \
  __device__ inline Pair __h2div(Pair a, Pair b) { return a / b; }                                           \
  __NARROW_RELATION(Narrow, Pair, ==, eq) __NARROW_RELATION(Narrow, Pair, !=, ne)                            \
  __NARROW_RELATION(Narrow, Pair, <, lt) __NARROW_RELATION(Narrow, Pair, <=, le)                             \
  __NARROW_RELATION(Narrow, Pair, >, gt) __NARROW_RELATION(Narrow, Pair, >=, ge)                             \
  __NARROW_MATHS(Narrow, Pair, sqrt, sqrtf) __NARROW_MATHS(Narrow, Pair, rsqrt, rsqrtf)                      \
  __NARROW_MATHS(Narrow, Pair, rcp, __frcp_rn) __NARROW_MATHS(Narrow, Pair, tanh, tanhf)                     \
  __NARROW_MATHS(Narrow, Pair, exp, expf) __NARROW_MATHS(Narrow, Pair, exp2, exp2f)                          \
  __NARROW_MATHS(Narrow, Pair, log, logf) __NARROW_MATHS(Narrow, Pair, log2, log2f)                          \
  __NARROW_MATHS(Narrow, Pair, sin, sinf) __NARROW_MATHS(Narrow, Pair, cos, cosf)                            \
  __NARROW_MATHS(Narrow, Pair, floor, floorf) __NARROW_MATHS(Narrow, Pair, ceil, ceilf)                      \
  __NARROW_MATHS(Narrow, Pair, rint, rintf) __NARROW_MATHS(Narrow, Pair, trunc, truncf)                      \
  __NARROW_SHUFFLE(Narrow, Pair, __shfl_sync) __NARROW_SHUFFLE(Narrow, Pair, __shfl_up_sync)                 \
  __NARROW_SHUFFLE(Narrow, Pair, __shfl_down_sync) __NARROW_SHUFFLE(Narrow, Pair, __shfl_xor_sync)
