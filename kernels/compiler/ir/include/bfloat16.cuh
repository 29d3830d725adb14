// <cuda_bf16.h>.
#pragma once

#include <cuda_fp16.h>

__device__ inline unsigned short __round_to_bfloat16(float a) {
  const unsigned bits = __float_as_uint(a);
  return a != a ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}
// The float's last bit says that it is inexact, so that rounding twice does no harm.
__device__ inline unsigned short __round_to_bfloat16(double a) {
  const float cut = __double2float_rz(a);
  return __round_to_bfloat16(__uint_as_float(__float_as_uint(cut) | (cut != a)));
}
__device__ inline float __bfloat16_value(unsigned short bits) { return __uint_as_float(unsigned(bits) << 16); }
__NARROW_TYPES(bfloat16, __nv_bfloat16, __nv_bfloat162)
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

__device__ inline nv_bfloat16 __hadd(nv_bfloat16 a, nv_bfloat16 b) { return float(a) + float(b); }
__device__ inline nv_bfloat16 __hsub(nv_bfloat16 a, nv_bfloat16 b) { return float(a) - float(b); }
__device__ inline nv_bfloat16 __hmul(nv_bfloat16 a, nv_bfloat16 b) { return float(a) * float(b); }
__device__ inline nv_bfloat16 __hfma(nv_bfloat16 a, nv_bfloat16 b, nv_bfloat16 c) { return fma(double(a), double(b), double(c)); }
__NARROW_FUNCTIONS(bfloat16, __nv_bfloat16, __nv_bfloat162)

__device__ inline nv_bfloat16 atomicAdd(nv_bfloat16* cell, nv_bfloat16 a) {
  for (unsigned short expected = 0;;) {
    const unsigned short seen = atomicCAS(&cell->__bits, expected, (__ushort_as_bfloat16(expected) + a).__bits);
    if (seen == expected) return __ushort_as_bfloat16(seen);
    expected = seen;
  }
}
