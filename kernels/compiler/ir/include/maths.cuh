// The maths library. `libm` is no instruction of a GPU's: the CPU device computes it with the C++ library.
#pragma once

// Each function has three forms: sinf, and sin of a float and of a double.
#define __REAL_1(name, single, twice) \
  __PTX_1(float, name##f, float, single) __PTX_1(float, name, float, single) __PTX_1(double, name, double, twice)
#define __REAL_2(name, text)                                                                        \
  __PTX_2(float, name##f, float, float, text ".f32") __PTX_2(float, name, float, float, text ".f32") \
  __PTX_2(double, name, double, double, text ".f64")
#define __LIBM_FORM(Real, name, text) \
  __device__ inline Real name(Real a) { __LONE_PTX(Real, text " %0, %1, 0;" : "=r"(r) : "r"(a)) }
#define __LIBM(name)                                                                                \
  __LIBM_FORM(float, name##f, "libm." #name ".f32") __LIBM_FORM(float, name, "libm." #name ".f32")  \
  __LIBM_FORM(double, name, "libm." #name ".f64")
// `Real` is the type of the form at hand.
#define __FORM(Type, Result, name, parameters, ...) \
  __device__ inline Result name parameters { using Real [[maybe_unused]] = Type; __VA_ARGS__; }
#define __SAME(Real) Real
#define __DERIVED(Result, name, parameters, ...)                                \
  __FORM(float, Result(float), name##f, parameters(float), __VA_ARGS__)         \
  __FORM(float, Result(float), name, parameters(float), __VA_ARGS__)            \
  __FORM(double, Result(double), name, parameters(double), __VA_ARGS__)

__REAL_1(fabs, "abs.f32", "abs.f64") __REAL_1(sqrt, "sqrt.rn.f32", "sqrt.rn.f64")
__REAL_1(rsqrt, "rsqrt.approx.f32", "rsqrt.approx.f64")
__REAL_1(floor, "cvt.rmi.f32.f32", "cvt.rmi.f64.f64") __REAL_1(ceil, "cvt.rpi.f32.f32", "cvt.rpi.f64.f64")
__REAL_1(trunc, "cvt.rzi.f32.f32", "cvt.rzi.f64.f64") __REAL_1(rint, "cvt.rni.f32.f32", "cvt.rni.f64.f64")
__REAL_1(nearbyint, "cvt.rni.f32.f32", "cvt.rni.f64.f64")
__PTX_1(float, abs, float, "abs.f32") __PTX_1(double, abs, double, "abs.f64")
__REAL_2(fmin, "min") __REAL_2(fmax, "max") __REAL_2(__sign_to, "copysign")
__PTX_3(float, fmaf, float, float, "fma.rn.f32") __PTX_3(float, fma, float, float, "fma.rn.f32")
__PTX_3(double, fma, double, double, "fma.rn.f64")

__LIBM(exp) __LIBM(exp2) __LIBM(exp10) __LIBM(expm1) __LIBM(log) __LIBM(log2) __LIBM(log10) __LIBM(log1p) __LIBM(logb)
__LIBM(sin) __LIBM(cos) __LIBM(tan) __LIBM(asin) __LIBM(acos) __LIBM(atan) __LIBM(sinpi) __LIBM(cospi)
__LIBM(sinh) __LIBM(cosh) __LIBM(tanh) __LIBM(asinh) __LIBM(acosh) __LIBM(atanh)
__LIBM(erf) __LIBM(erfc) __LIBM(tgamma) __LIBM(lgamma) __LIBM(cbrt) __LIBM(round)
__REAL_2(pow, "libm.pow") __REAL_2(atan2, "libm.atan2") __REAL_2(hypot, "libm.hypot") __REAL_2(fmod, "libm.fmod")
__REAL_2(remainder, "libm.remainder") __REAL_2(fdim, "libm.fdim") __REAL_2(nextafter, "libm.nextafter")
__REAL_2(__scale, "libm.ldexp")

#define __OF_ONE(Real) (Real a)
#define __OF_TWO(Real) (Real a, Real b)
#define __OF_THREE(Real) (Real a, Real b, Real c)
#define __WITH_POWER(Real) (Real a, int power)
#define __TO_POWER(Real) (Real a, int* power)
#define __TO_WHOLE(Real) (Real a, Real* whole)
#define __TO_BOTH(Real) (Real a, Real* sine, Real* cosine)
#define __TO_QUOTIENT(Real) (Real a, Real b, int* quotient)
#define __NOTHING(Real) void
#define __INT(Real) int
#define __LONG(Real) long
#define __LONG_LONG(Real) long long
#define __CLASSES(Real)                                                                       \
  __device__ inline bool isnan(Real a) { return a != a; }                                     \
  __device__ inline bool isinf(Real a) { return fabs(a) == Real(__builtin_inf()); }           \
  __device__ inline bool isfinite(Real a) { return fabs(a) < Real(__builtin_inf()); }         \
  __device__ inline bool signbit(Real a) { return __sign_to(a, Real(1)) < 0; }
__CLASSES(float) __CLASSES(double)
__DERIVED(__SAME, copysign, __OF_TWO, return __sign_to(b, a))
__DERIVED(__SAME, ldexp, __WITH_POWER, return __scale(a, Real(power)))
__DERIVED(__SAME, scalbn, __WITH_POWER, return __scale(a, Real(power)))
__DERIVED(__INT, ilogb, __OF_ONE, return isnan(a) ? -__INT_MAX__ - 1 : __double2int_rz(logb(a)))
__DERIVED(__SAME, frexp, __TO_POWER, const int found = a != 0 && isfinite(a) ? ilogb(a) + 1 : 0; *power = found; return ldexp(a, -found))
__DERIVED(__SAME, modf, __TO_WHOLE, *whole = trunc(a); return copysign(isinf(a) ? Real(0) : a - trunc(a), a))
__DERIVED(__NOTHING, sincos, __TO_BOTH, *sine = sin(a); *cosine = cos(a))
__DERIVED(__NOTHING, sincospi, __TO_BOTH, *sine = sinpi(a); *cosine = cospi(a))
__DERIVED(__LONG, lround, __OF_ONE, return round(a)) __DERIVED(__LONG_LONG, llround, __OF_ONE, return round(a))
__DERIVED(__LONG, lrint, __OF_ONE, return rint(a)) __DERIVED(__LONG_LONG, llrint, __OF_ONE, return rint(a))
__DERIVED(__SAME, rcbrt, __OF_ONE, return 1 / cbrt(double(a)))
__DERIVED(__SAME, rhypot, __OF_TWO, return 1 / hypot(double(a), double(b)))
__DERIVED(__SAME, norm3d, __OF_THREE, return hypot(hypot(double(a), double(b)), double(c)))
__device__ inline float normcdff(float a) { return erfc(a * -0.70710678118654752440) / 2; }
// The quotient has its lowest three bits.
__DERIVED(__SAME, remquo, __TO_QUOTIENT,
          const double part = fmod(fabs(double(a)), 8 * fabs(double(b)));
          const int count = int(rint((part - remainder(part, double(b))) / fabs(b))) & 7;
          *quotient = signbit(a) == signbit(b) ? count : -count; return remainder(a, b))
__device__ inline float pow(float a, int b) { return pow(double(a), double(b)); }
__device__ inline float nanf(const char*) { return __builtin_nanf(""); }
__device__ inline double nan(const char*) { return __builtin_nan(""); }

#define __ROUNDED(mode, text)                                                                                       \
  __PTX_2(float, __fadd_##mode, float, float, "add" text ".f32") __PTX_2(double, __dadd_##mode, double, double, "add" text ".f64") \
  __PTX_2(float, __fsub_##mode, float, float, "sub" text ".f32") __PTX_2(double, __dsub_##mode, double, double, "sub" text ".f64") \
  __PTX_2(float, __fmul_##mode, float, float, "mul" text ".f32") __PTX_2(double, __dmul_##mode, double, double, "mul" text ".f64") \
  __PTX_2(float, __fdiv_##mode, float, float, "div" text ".f32") __PTX_2(double, __ddiv_##mode, double, double, "div" text ".f64") \
  __PTX_3(float, __fmaf_##mode, float, float, "fma" text ".f32") __PTX_3(double, __fma_##mode, double, double, "fma" text ".f64")  \
  __PTX_1(float, __fsqrt_##mode, float, "sqrt" text ".f32") __PTX_1(double, __dsqrt_##mode, double, "sqrt" text ".f64")            \
  __PTX_1(float, __frcp_##mode, float, "rcp" text ".f32") __PTX_1(double, __drcp_##mode, double, "rcp" text ".f64")
__ROUNDED(rn, ".rn") __ROUNDED(rz, ".rz") __ROUNDED(rd, ".rm") __ROUNDED(ru, ".rp")

// The fast ones, by the formulas of CUDA's programming guide.
__PTX_1(float, __saturatef, float, "cvt.sat.f32.f32") __PTX_1(float, __tanhf, float, "tanh.approx.f32")
__PTX_1(float, __sinf, float, "sin.approx.f32") __PTX_1(float, __cosf, float, "cos.approx.f32")
__PTX_1(float, __fast_exp2, float, "ex2.approx.f32") __PTX_1(float, __log2f, float, "lg2.approx.f32")
__PTX_2(float, __fdividef, float, float, "div.approx.f32") __PTX_2(float, fdividef, float, float, "div.rn.f32")
__device__ inline float __frsqrt_rn(float a) { return 1 / sqrt(double(a)); }
__device__ inline float __expf(float a) { return __fast_exp2(a * 1.44269504f); }
__device__ inline float __exp10f(float a) { return __fast_exp2(a * 3.32192809f); }
__device__ inline float __logf(float a) { return __log2f(a) * 0.693147181f; }
__device__ inline float __log10f(float a) { return __log2f(a) * 0.301029996f; }
__device__ inline float __powf(float a, float b) { return __fast_exp2(b * __log2f(a)); }
__device__ inline float __tanf(float a) { return __fdividef(__sinf(a), __cosf(a)); }
__device__ inline void __sincosf(float a, float* sine, float* cosine) { *sine = __sinf(a), *cosine = __cosf(a); }
