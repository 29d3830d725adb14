// Arithmetic and comparisons on pairs of halves.
// launch: --grid 4 --block 65 --arg shorts=zeros(780) --arg words=zeros(3900) --arg floats=zeros(520)
// launch: --grid 2,2 --block 4,3 --arg shorts=zeros(144) --arg words=zeros(720) --arg floats=zeros(96)

#include <cuda_fp16.h>

#include "operands.cuh"

__global__ void half_pairs(u16* shorts, u32* words, float* floats) {
  const u32 i = thread_in_grid();
  shorts += 3 * i;
  words += 15 * i;
  floats += 2 * i;
  const u32 a = operand_half(i, 0) | operand_half(i + 196, 0) << 16;
  const u32 b = operand_half(i, 1) | operand_half(i + 196, 1) << 16;
  const u32 c = operand_half(i + 196, 2) | operand_half(i, 2) << 16;
  asm("add.f16x2 %0, %1, %2;" : "=r"(words[0]) : "r"(a), "r"(b));
  asm("sub.f16x2 %0, %1, %2;" : "=r"(words[1]) : "r"(a), "r"(b));
  asm("mul.f16x2 %0, %1, %2;" : "=r"(words[2]) : "r"(a), "r"(b));
  asm("add.sat.f16x2 %0, %1, %2;" : "=r"(words[3]) : "r"(a), "r"(b));
  asm("mul.ftz.f16x2 %0, %1, %2;" : "=r"(words[4]) : "r"(a), "r"(b));
  asm("fma.rn.f16x2 %0, %1, %2, %3;" : "=r"(words[5]) : "r"(a), "r"(b), "r"(c));
  asm("fma.rn.sat.f16x2 %0, %1, %2, %3;" : "=r"(words[6]) : "r"(a), "r"(b), "r"(c));
  asm("neg.f16x2 %0, %1;" : "=r"(words[7]) : "r"(a));
  asm("abs.f16x2 %0, %1;" : "=r"(words[8]) : "r"(a));
  asm("set.eq.f16x2.f16x2 %0, %1, %2;" : "=r"(words[9]) : "r"(a), "r"(b));
  asm("set.lt.f16x2.f16x2 %0, %1, %2;" : "=r"(words[10]) : "r"(a), "r"(b));
  asm("set.geu.f16x2.f16x2 %0, %1, %2;" : "=r"(words[11]) : "r"(a), "r"(b));
  asm("set.nan.f16x2.f16x2 %0, %1, %2;" : "=r"(words[12]) : "r"(a), "r"(b));
  asm("set.ne.u32.f16x2 %0, %1, %2;" : "=r"(words[13]) : "r"(a), "r"(b));
  asm("set.le.u32.f16x2 %0, %1, %2;" : "=r"(words[14]) : "r"(a), "r"(b));
  asm("{ .reg .pred p, q; setp.gt.f16x2 p|q, %2, %3; selp.u16 %0, 1, 0, p; selp.u16 %1, 1, 0, q; }"
      : "=h"(shorts[0]), "=h"(shorts[1])
      : "r"(a), "r"(b));
  const __half2 pair = __floats2half2_rn(i * 0.37f, 9.5f - i);
  const float2 swapped = __half22float2(__lowhigh2highlow(__hfma2(pair, pair, -pair)));
  floats[0] = swapped.x;
  floats[1] = swapped.y;
  shorts[2] = __hbgt2(pair, __float2half2_rn(2));
}
