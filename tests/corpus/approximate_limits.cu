// The special-function unit at zero, infinity and NaN, where its results are exact.
// launch: --grid 1 --block 7 --arg floats=zeros(35)
// approximate

#include "operands.cuh"

__global__ void approximate_limits(float* floats) {
  const u32 i = thread_in_grid();
  floats += 5 * i;
  const u32 edges[] = {0, 0x80000000, 0x7f800000, 0xff800000, 0x7fffffff, 1, 0x807fffff};
  const float a = __uint_as_float(edges[i]);
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(floats[0]) : "f"(a));
  asm("lg2.approx.ftz.f32 %0, %1;" : "=f"(floats[1]) : "f"(a));
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(floats[2]) : "f"(a));
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(floats[3]) : "f"(a));
  asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(floats[4]) : "f"(a));
}
