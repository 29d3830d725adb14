// Float arithmetic rounded to nearest, with .ftz and .sat.
// launch: --grid 4 --block 65 --arg floats=zeros(7540)
// launch: --grid 1 --block 1 --arg floats=zeros(29)

#include "operands.cuh"

__global__ void float_basics(float* floats) {
  const u32 i = thread_in_grid();
  floats += 29 * i;
  const float a = operand_float(i, 0), b = operand_float(i, 1), c = operand_float(i, 2);
  floats[0] = a + b;
  floats[1] = a - b;
  floats[2] = a * b;
  floats[3] = a / b;
  floats[4] = fminf(a, b);
  floats[5] = fmaxf(a, b);
  floats[6] = copysignf(a, b);
  floats[7] = -(a);
  floats[8] = fabsf(a);
  floats[9] = sqrtf(a);
  floats[10] = __saturatef(a);
  floats[11] = __frcp_rn(a);
  floats[12] = fmaf(a, b, c);
  asm("add.rn.ftz.f32 %0, %1, %2;" : "=f"(floats[13]) : "f"(a), "f"(b));
  asm("add.rn.sat.f32 %0, %1, %2;" : "=f"(floats[14]) : "f"(a), "f"(b));
  asm("sub.rn.ftz.f32 %0, %1, %2;" : "=f"(floats[15]) : "f"(a), "f"(b));
  asm("sub.rn.sat.f32 %0, %1, %2;" : "=f"(floats[16]) : "f"(a), "f"(b));
  asm("mul.rn.ftz.f32 %0, %1, %2;" : "=f"(floats[17]) : "f"(a), "f"(b));
  asm("mul.rn.sat.f32 %0, %1, %2;" : "=f"(floats[18]) : "f"(a), "f"(b));
  asm("fma.rn.ftz.f32 %0, %1, %2, %3;" : "=f"(floats[19]) : "f"(a), "f"(b), "f"(c));
  asm("fma.rn.sat.f32 %0, %1, %2, %3;" : "=f"(floats[20]) : "f"(a), "f"(b), "f"(c));
  asm("mad.rn.f32 %0, %1, %2, %3;" : "=f"(floats[21]) : "f"(a), "f"(b), "f"(c));
  asm("div.rn.ftz.f32 %0, %1, %2;" : "=f"(floats[22]) : "f"(a), "f"(b));
  asm("min.ftz.f32 %0, %1, %2;" : "=f"(floats[23]) : "f"(a), "f"(b));
  asm("max.ftz.f32 %0, %1, %2;" : "=f"(floats[24]) : "f"(a), "f"(b));
  asm("abs.ftz.f32 %0, %1;" : "=f"(floats[25]) : "f"(a));
  asm("neg.ftz.f32 %0, %1;" : "=f"(floats[26]) : "f"(a));
  asm("sqrt.rn.ftz.f32 %0, %1;" : "=f"(floats[27]) : "f"(a));
  asm("rcp.rn.ftz.f32 %0, %1;" : "=f"(floats[28]) : "f"(a));
}
