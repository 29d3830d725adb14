// What nvcc gives every file, through the C library headers that cuda_runtime.h includes, and NVRTC does not.
// Included ahead of the user's source.
#pragma once

#define __linux__ 1
#define __unix__ 1

#define CHAR_BIT 8
#define SCHAR_MIN (-128)
#define SCHAR_MAX 127
#define UCHAR_MAX 255
#define CHAR_MIN SCHAR_MIN
#define CHAR_MAX SCHAR_MAX
#define SHRT_MIN (-32768)
#define SHRT_MAX 32767
#define USHRT_MAX 65535
#define INT_MIN (-INT_MAX - 1)
#define INT_MAX 2147483647
#define UINT_MAX 4294967295U
#define LONG_MIN (-LONG_MAX - 1)
#define LONG_MAX 9223372036854775807L
#define ULONG_MAX 18446744073709551615UL
#define LLONG_MIN (-LLONG_MAX - 1)
#define LLONG_MAX 9223372036854775807LL
#define ULLONG_MAX 18446744073709551615ULL

#define RAND_MAX INT_MAX
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define offsetof(type, member) ((size_t)__INTADDR__(&((type*)0)->member))

// Consteval, since a debug build would make a plain bit cast at run time, through the stack.
__device__ consteval float __float_from_bits(int bits) { return __builtin_bit_cast(float, bits); }
#define INFINITY __float_from_bits(0x7f800000)
#define NAN __float_from_bits(0x7fc00000)
#define HUGE_VALF INFINITY
#define HUGE_VAL static_cast<double>(INFINITY)
#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440

typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

// As in <cmath>, integers and mixed arguments are taken as doubles.
template <typename T>
concept __integer = requires(T value) { static_cast<double>(value % 2); };
template <typename A, typename B>
concept __promoted = requires(A a, B b) {
  static_cast<double>(a);
  static_cast<double>(b);
} && (__integer<A> || __integer<B> || sizeof(A) != sizeof(B));

#define __WARPWALK_UNARY(name)             \
  template <__integer T>                   \
  __device__ inline double name(T x) {     \
    return ::name(static_cast<double>(x)); \
  }
#define __WARPWALK_BINARY(name)                                    \
  template <typename A, typename B>                                \
    requires __promoted<A, B>                                      \
  __device__ inline double name(A a, B b) {                        \
    return ::name(static_cast<double>(a), static_cast<double>(b)); \
  }
// clang-format off
__WARPWALK_UNARY(sqrt) __WARPWALK_UNARY(cbrt) __WARPWALK_UNARY(exp) __WARPWALK_UNARY(exp2) __WARPWALK_UNARY(log)
__WARPWALK_UNARY(log2) __WARPWALK_UNARY(log10) __WARPWALK_UNARY(sin) __WARPWALK_UNARY(cos) __WARPWALK_UNARY(tan)
__WARPWALK_UNARY(atan) __WARPWALK_UNARY(tanh) __WARPWALK_UNARY(fabs) __WARPWALK_UNARY(floor)
__WARPWALK_UNARY(ceil) __WARPWALK_UNARY(round) __WARPWALK_UNARY(trunc)
__WARPWALK_BINARY(pow) __WARPWALK_BINARY(fmod) __WARPWALK_BINARY(atan2) __WARPWALK_BINARY(hypot)
__WARPWALK_BINARY(fmin) __WARPWALK_BINARY(fmax)
#undef __WARPWALK_UNARY
#undef __WARPWALK_BINARY

namespace std {
using ::size_t, ::ptrdiff_t, ::printf, ::malloc, ::free, ::memcpy, ::memset;
using ::abs, ::labs, ::llabs, ::fabs, ::fabsf, ::fmod, ::fmodf, ::remainder, ::remquo, ::fma, ::fmaf, ::fdim;
using ::fmin, ::fminf, ::fmax, ::fmaxf, ::copysign, ::nextafter, ::frexp, ::ldexp, ::modf, ::scalbn, ::ilogb, ::logb;
using ::exp, ::expf, ::exp2, ::expm1, ::log, ::logf, ::log2, ::log10, ::log1p;
using ::pow, ::powf, ::sqrt, ::sqrtf, ::cbrt, ::hypot, ::erf, ::erfc, ::tgamma, ::lgamma;
using ::sin, ::sinf, ::cos, ::cosf, ::tan, ::tanf, ::asin, ::acos, ::atan, ::atan2;
using ::sinh, ::cosh, ::tanh, ::tanhf, ::asinh, ::acosh, ::atanh;
using ::ceil, ::ceilf, ::floor, ::floorf, ::trunc, ::round, ::roundf, ::lround, ::llround;
using ::nearbyint, ::rint, ::lrint, ::llrint, ::isfinite, ::isinf, ::isnan, ::signbit;
using nullptr_t = decltype(nullptr);
}  // namespace std
// clang-format on
