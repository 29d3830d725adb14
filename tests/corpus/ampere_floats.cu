// The float and half instructions that came with compute capability 8.0.
// launch: --grid 4 --block 65 --arg shorts=zeros(1560) --arg words=zeros(1040) --arg floats=zeros(520)
// launch: --grid 1,1,2 --block 3,2,2 --arg shorts=zeros(144) --arg words=zeros(96) --arg floats=zeros(48)

#include "operands.cuh"

__global__ void ampere_floats(u16* shorts, u32* words, float* floats) {
  const u32 i = thread_in_grid();
  shorts += 6 * i;
  words += 4 * i;
  floats += 2 * i;
  const float a = operand_float(i, 0), b = operand_float(i, 1);
  const u16 m = operand_half(i, 0), n = operand_half(i, 1);
  const u32 pair = m | n << 16, swapped = n | m << 16;
  const float near_tie = operand_to_round(i);
  asm("min.NaN.f32 %0, %1, %2;" : "=f"(floats[0]) : "f"(a), "f"(b));
  asm("max.NaN.f32 %0, %1, %2;" : "=f"(floats[1]) : "f"(a), "f"(b));
  asm("min.f16 %0, %1, %2;" : "=h"(shorts[0]) : "h"(m), "h"(n));
  asm("min.NaN.f16 %0, %1, %2;" : "=h"(shorts[1]) : "h"(m), "h"(n));
  asm("max.f16 %0, %1, %2;" : "=h"(shorts[2]) : "h"(m), "h"(n));
  asm("max.NaN.f16 %0, %1, %2;" : "=h"(shorts[3]) : "h"(m), "h"(n));
  asm("min.f16x2 %0, %1, %2;" : "=r"(words[0]) : "r"(pair), "r"(swapped));
  asm("max.f16x2 %0, %1, %2;" : "=r"(words[1]) : "r"(pair), "r"(swapped));
  asm("fma.rn.relu.f16 %0, %1, %2, %1;" : "=h"(shorts[4]) : "h"(m), "h"(n));
  asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(words[2]) : "f"(near_tie), "f"(a));
  asm("cvt.rz.f16x2.f32 %0, %1, %2;" : "=r"(words[3]) : "f"(near_tie), "f"(a));
  asm("cvt.rn.relu.f16.f32 %0, %1;" : "=h"(shorts[5]) : "f"(near_tie));
}
