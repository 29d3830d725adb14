// Functions of integers, conversions, address spaces and clocks.
#pragma once

#define __EXTREMES(Result, A, B, type) __PTX_2(Result, min, A, B, "min." type) __PTX_2(Result, max, A, B, "max." type)
#define __INTEGER_EXTREMES(Signed, bits)                                                          \
  __EXTREMES(Signed, Signed, Signed, "s" bits) __EXTREMES(unsigned Signed, unsigned Signed, unsigned Signed, "u" bits) \
  __EXTREMES(unsigned Signed, Signed, unsigned Signed, "u" bits) __EXTREMES(unsigned Signed, unsigned Signed, Signed, "u" bits) \
  __PTX_1(Signed, abs, Signed, "abs.s" bits)
__INTEGER_EXTREMES(int, "32") __INTEGER_EXTREMES(long, "64") __INTEGER_EXTREMES(long long, "64")
__EXTREMES(float, float, float, "f32") __EXTREMES(double, double, double, "f64")
__device__ inline double min(float a, double b) { return min(double(a), b); }
__device__ inline double min(double a, float b) { return min(a, double(b)); }
__device__ inline double max(float a, double b) { return max(double(a), b); }
__device__ inline double max(double a, float b) { return max(a, double(b)); }

typedef long long __s64;
typedef unsigned long long __u64;
__PTX_2(unsigned, umin, unsigned, unsigned, "min.u32") __PTX_2(unsigned, umax, unsigned, unsigned, "max.u32")
__PTX_2(__s64, llmin, __s64, __s64, "min.s64") __PTX_2(__s64, llmax, __s64, __s64, "max.s64")
__PTX_2(__u64, ullmin, __u64, __u64, "min.u64") __PTX_2(__u64, ullmax, __u64, __u64, "max.u64")
__PTX_1(long, labs, long, "abs.s64") __PTX_1(__s64, llabs, __s64, "abs.s64")

__PTX_1(int, __popc, unsigned, "popc.b32") __PTX_1(int, __popcll, __u64, "popc.b64")
__PTX_1(int, __clz, int, "clz.b32") __PTX_1(int, __clzll, __s64, "clz.b64")
__PTX_1(unsigned, __brev, unsigned, "brev.b32") __PTX_1(__u64, __brevll, __u64, "brev.b64")
__device__ inline int __ffs(int a) { return 32 - __clz(a & -a); }
__device__ inline int __ffsll(__s64 a) { return 64 - __clzll(a & -a); }
__PTX_3(unsigned, __fns, unsigned, int, "fns.b32")
__PTX_2(int, __mul24, int, int, "mul24.lo.s32") __PTX_2(unsigned, __umul24, unsigned, unsigned, "mul24.lo.u32")
__PTX_2(int, __mulhi, int, int, "mul.hi.s32") __PTX_2(unsigned, __umulhi, unsigned, unsigned, "mul.hi.u32")
__PTX_2(__s64, __mul64hi, __s64, __s64, "mul.hi.s64") __PTX_2(__u64, __umul64hi, __u64, __u64, "mul.hi.u64")
__PTX_3(unsigned, __sad, int, unsigned, "sad.s32") __PTX_3(unsigned, __usad, unsigned, unsigned, "sad.u32")
__PTX_3(int, __dp4a, int, int, "dp4a.s32.s32") __PTX_3(unsigned, __dp4a, unsigned, unsigned, "dp4a.u32.u32")
__PTX_3(unsigned, __funnelshift_l, unsigned, unsigned, "shf.l.wrap.b32")
__PTX_3(unsigned, __funnelshift_lc, unsigned, unsigned, "shf.l.clamp.b32")
__PTX_3(unsigned, __funnelshift_r, unsigned, unsigned, "shf.r.wrap.b32")
__PTX_3(unsigned, __funnelshift_rc, unsigned, unsigned, "shf.r.clamp.b32")
__PTX_3(unsigned, __permute_bytes, unsigned, unsigned, "prmt.b32")
__device__ inline unsigned __byte_perm(unsigned a, unsigned b, unsigned c) { return __permute_bytes(a, b, c & 0x7777); }
__device__ inline int __hadd(int a, int b) { return (__s64(a) + b) >> 1; }
__device__ inline int __rhadd(int a, int b) { return (__s64(a) + b + 1) >> 1; }
__device__ inline unsigned __uhadd(unsigned a, unsigned b) { return (__u64(a) + b) >> 1; }
__device__ inline unsigned __urhadd(unsigned a, unsigned b) { return (__u64(a) + b + 1) >> 1; }

// Two shorts or four bytes at a time. `x` and `y` are a part of each operand, which lies from `low` to `high`.
#define __SIMD_OF(name, Part, ...)                                                        \
  template <int = 0> __device__ unsigned name(unsigned a, unsigned b = 0) {               \
    constexpr int width = 8 * sizeof(Part), all = (1 << width) - 1;                       \
    constexpr int low = (Part)-1 < 0 ? -1 - all / 2 : 0, high = low + all;                \
    unsigned result = 0;                                                                  \
    for (int at = 0; at < 32; at += width) {                                              \
      const int x = (Part)(a >> at), y = (Part)(b >> at);                                 \
      result |= unsigned((__VA_ARGS__) & all) << at;                                      \
    }                                                                                     \
    return result;                                                                        \
  }
#define __SIMD_SIGNED(name, ...) __SIMD_OF(name##2, short, __VA_ARGS__) __SIMD_OF(name##4, signed char, __VA_ARGS__)
#define __SIMD(name, ...) __SIMD_OF(name##2, unsigned short, __VA_ARGS__) __SIMD_OF(name##4, unsigned char, __VA_ARGS__)
#define __SIMD_BOTH(name, ...) __SIMD_SIGNED(name##s, __VA_ARGS__) __SIMD(name##u, __VA_ARGS__)
#define __SIMD_ORDER(name, sign) __SIMD_BOTH(__vcmp##name, -(x sign y)) __SIMD_BOTH(__vset##name, x sign y)
__SIMD(__vadd, x + y) __SIMD(__vsub, x - y) __SIMD(__vneg, -x) __SIMD_SIGNED(__vabs, abs(x))
__SIMD_SIGNED(__vaddss, max(low, min(x + y, high))) __SIMD(__vaddus, min(x + y, high))
__SIMD_SIGNED(__vsubss, max(low, min(x - y, high))) __SIMD(__vsubus, max(x - y, low))
__SIMD_SIGNED(__vabsss, min(abs(x), high)) __SIMD_SIGNED(__vnegss, min(-x, high))
__SIMD_BOTH(__vavg, (x + y + (x + y >= 0)) >> 1) __SIMD(__vhaddu, (x + y) >> 1) __SIMD_BOTH(__vabsdiff, abs(x - y))
__SIMD_BOTH(__vmax, max(x, y)) __SIMD_BOTH(__vmin, min(x, y))
__SIMD(__vcmpeq, -(x == y)) __SIMD(__vcmpne, -(x != y)) __SIMD(__vseteq, x == y) __SIMD(__vsetne, x != y)
__SIMD_ORDER(lt, <) __SIMD_ORDER(le, <=) __SIMD_ORDER(gt, >) __SIMD_ORDER(ge, >=)

// `whole` is "i" for a conversion to an integer.
#define __ROUNDINGS(Result, name, A, whole, types)                                                            \
  __PTX_1(Result, name##_rn, A, "cvt.rn" whole types) __PTX_1(Result, name##_rz, A, "cvt.rz" whole types)     \
  __PTX_1(Result, name##_rd, A, "cvt.rm" whole types) __PTX_1(Result, name##_ru, A, "cvt.rp" whole types)
#define __CONVERSIONS(name, Integer, type)                                                                    \
  __ROUNDINGS(Integer, __float2##name, float, "i", type ".f32") __ROUNDINGS(Integer, __double2##name, double, "i", type ".f64") \
  __ROUNDINGS(float, __##name##2float, Integer, "", ".f32" type) __ROUNDINGS(double, __##name##2double, Integer, "", ".f64" type)
__CONVERSIONS(int, int, ".s32") __CONVERSIONS(uint, unsigned, ".u32")
__CONVERSIONS(ll, __s64, ".s64") __CONVERSIONS(ull, __u64, ".u64")
__ROUNDINGS(float, __double2float, double, "", ".f32.f64")
__PTX_1(int, __float_as_int, float, "mov.b32") __PTX_1(unsigned, __float_as_uint, float, "mov.b32")
__PTX_1(float, __int_as_float, int, "mov.b32") __PTX_1(float, __uint_as_float, unsigned, "mov.b32")
__PTX_1(__s64, __double_as_longlong, double, "mov.b64") __PTX_1(double, __longlong_as_double, __s64, "mov.b64")
__device__ inline int __double2hiint(double a) { return __double_as_longlong(a) >> 32; }
__device__ inline int __double2loint(double a) { return __double_as_longlong(a); }
__device__ inline double __hiloint2double(int high, int low) { return __longlong_as_double(__u64(high) << 32 | unsigned(low)); }

#define __SPACE(name, Name, space)                                                       \
  __PTX_1(size_t, __cvta_generic_to_##name, const void*, "cvta.to." space ".u64")        \
  __PTX_1(void*, __cvta_##name##_to_generic, size_t, "cvta." space ".u64")               \
  __device__ inline unsigned __is##Name(const void* a) {                                 \
    unsigned r; asm("{ .reg .pred p; isspacep." space " p, %1; selp.u32 %0, 1, 0, p; }" : "=r"(r) : "r"(a)); return r; \
  }
__SPACE(global, Global, "global") __SPACE(shared, Shared, "shared")
__SPACE(constant, Constant, "const") __SPACE(local, Local, "local")

// A hint to the caches changes nothing in a trace.
#define __HINTED_LOAD(name) template <typename Item> __device__ Item name(const Item* from) { Item item = *from; return item; }
#define __HINTED_STORE(name) \
  template <typename Item> __device__ void name(Item* to, __remove_cv(Item) item) { *to = item; }
__HINTED_LOAD(__ldg) __HINTED_LOAD(__ldca) __HINTED_LOAD(__ldcg) __HINTED_LOAD(__ldcs) __HINTED_LOAD(__ldlu) __HINTED_LOAD(__ldcv)
__HINTED_STORE(__stwb) __HINTED_STORE(__stcg) __HINTED_STORE(__stcs) __HINTED_STORE(__stwt)

typedef long clock_t;
__device__ inline clock_t clock() { unsigned r; asm volatile("mov.u32 %0, %%clock;" : "=r"(r)); return r; }
__device__ inline __s64 clock64() { __s64 r; asm volatile("mov.u64 %0, %%clock64;" : "=r"(r)); return r; }
__device__ inline void __nanosleep(unsigned time) { asm volatile("nanosleep.u32 %0;" : : "r"(time)); }
__device__ inline void __trap() { asm volatile("trap;"); }
