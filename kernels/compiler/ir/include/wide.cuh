// What the translator calls for the operations on 128-bit integers that have no short PTX. Each has the name
// of LLVM's instruction.
#pragma once

typedef unsigned __int128 __u128;

__device__ inline __u128 __wide_divide(__u128 a, __u128 b, bool wants_rest) {
  // A division that the guard against a zero can see.
  if (1u / (b != 0) != 1) return -1;
  __u128 rest = 0;
  for (int k = 0; k < 128; ++k) {
    const bool spills = __s64(rest >> 64) < 0;
    rest += rest + (__s64(a >> 64) < 0);
    a += a;
    if (spills || rest >= b) rest -= b, ++a;
  }
  return wants_rest ? rest : a;
}

__device__ inline __u128 __wide_negated_if(bool negates, __u128 a) { return negates ? -a : a; }
__device__ inline __u128 __wide_size(__int128 a) { return __wide_negated_if(a < 0, a); }

// The top 64 bits round as the whole does, once their last shows whether any below is set.
template <typename Real>
__device__ Real __wide_to_real(__u128 a) {
  const int shift = 64 - __clzll(a >> 64);
  return ldexp(Real(__u64(a >> shift) | (a >> shift << shift != a)), shift);
}

#define __WIDE extern "C" __attribute__((used)) __device__ inline
__WIDE __u128 __wide_udiv(__u128 a, __u128 b) { return __wide_divide(a, b, false); }
__WIDE __u128 __wide_urem(__u128 a, __u128 b) { return __wide_divide(a, b, true); }
__WIDE __u128 __wide_sdiv(__int128 a, __int128 b) { return __wide_negated_if((a ^ b) < 0, __wide_udiv(__wide_size(a), __wide_size(b))); }
__WIDE __u128 __wide_srem(__int128 a, __int128 b) { return __wide_negated_if(a < 0, __wide_urem(__wide_size(a), __wide_size(b))); }
#define __WIDE_CASTS(Real, bits)                                                                                  \
  __WIDE Real __wide_uitofp##bits(__u128 a) { return __wide_to_real<Real>(a); }                                   \
  __WIDE Real __wide_sitofp##bits(__int128 a) { return (a < 0 ? -1 : 1) * __wide_to_real<Real>(__wide_size(a)); } \
  __WIDE __u128 __wide_fptoui##bits(Real a) { return __u128(__u64(a / 0x1p64)) << 64 | __u64(fmod(double(a), 0x1p64)); } \
  __WIDE __u128 __wide_fptosi##bits(Real a) { return __wide_negated_if(a < 0, __wide_fptoui##bits(fabs(a))); }
__WIDE_CASTS(float, 32) __WIDE_CASTS(double, 64)
