// <cuda_fp16.h>.
#pragma once

#include <warpwalk/narrow.cuh>

__PTX_1(unsigned short, __round_to_half, float, "cvt.rn.f16.f32")
__PTX_1(unsigned short, __round_to_half, double, "cvt.rn.f16.f64")
__PTX_1(float, __half_value, unsigned short, "cvt.f32.f16")
__NARROW_TYPES(half, __half, __half2)
typedef __half half;
typedef __half2 half2;

#define __HALF_ARITHMETIC(name)                                                                 \
  __device__ inline __half __h##name(__half a, __half b) {                                      \
    __half r; asm(#name ".f16 %0, %1, %2;" : "=r"(r.__bits) : "r"(a.__bits), "r"(b.__bits)); return r; \
  }
__HALF_ARITHMETIC(add) __HALF_ARITHMETIC(sub) __HALF_ARITHMETIC(mul)
__device__ inline __half __hfma(__half a, __half b, __half c) {
  __half r;
  asm("fma.rn.f16 %0, %1, %2, %3;" : "=r"(r.__bits) : "r"(a.__bits), "r"(b.__bits), "r"(c.__bits));
  return r;
}
__NARROW_FUNCTIONS(half, __half, __half2)

__ATOMIC_AT(__add_half, unsigned short, "add.noftz.f16") __ATOMIC_AT(__add_halves, unsigned, "add.noftz.f16x2")
__device__ inline __half atomicAdd(__half* cell, __half a) { return __ushort_as_half(__add_half(&cell->__bits, a.__bits)); }
__device__ inline __half2 atomicAdd(__half2* cell, __half2 a) {
  return __builtin_bit_cast(__half2, __add_halves(reinterpret_cast<unsigned*>(cell), __builtin_bit_cast(unsigned, a)));
}
