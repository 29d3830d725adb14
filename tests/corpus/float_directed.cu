// Float arithmetic rounded down, up and toward zero.
// launch: --grid 4 --block 65 --arg floats=zeros(5460)
// launch: --grid 1 --block 32 --arg floats=zeros(672)

#include "operands.cuh"

__global__ void float_directed(float* floats) {
  const u32 i = thread_in_grid();
  floats += 21 * i;
  const float a = operand_float(i, 0), b = operand_float(i, 1), c = operand_float(i, 2);
  floats[0] = __fadd_rd(a, b);
  floats[1] = __fadd_ru(a, b);
  floats[2] = __fadd_rz(a, b);
  floats[3] = __fsub_rd(a, b);
  floats[4] = __fsub_ru(a, b);
  floats[5] = __fsub_rz(a, b);
  floats[6] = __fmul_rd(a, b);
  floats[7] = __fmul_ru(a, b);
  floats[8] = __fmul_rz(a, b);
  floats[9] = __fdiv_rd(a, b);
  floats[10] = __fdiv_ru(a, b);
  floats[11] = __fdiv_rz(a, b);
  floats[12] = __fsqrt_rd(a);
  floats[13] = __fsqrt_ru(a);
  floats[14] = __fsqrt_rz(a);
  floats[15] = __frcp_rd(a);
  floats[16] = __frcp_ru(a);
  floats[17] = __frcp_rz(a);
  floats[18] = __fmaf_rd(a, b, c);
  floats[19] = __fmaf_ru(a, b, c);
  floats[20] = __fmaf_rz(a, b, c);
}
