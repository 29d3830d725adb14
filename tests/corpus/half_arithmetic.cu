// Arithmetic and comparisons on halves.
// launch: --grid 7 --block 32 --arg shorts=zeros(1792) --arg floats=zeros(2464)
// launch: --grid 1 --block 128 --arg shorts=zeros(1024) --arg floats=zeros(1408)

#include <cuda_fp16.h>

#include "operands.cuh"

__device__ inline __half half_operand(u32 i, u32 which) { return __ushort_as_half(operand_half(i, which)); }

__global__ void half_arithmetic(u16* shorts, float* floats) {
  const u32 i = thread_in_grid();
  shorts += 8 * i;
  floats += 11 * i;
  const __half a = half_operand(i, 0), b = half_operand(i, 1), c = half_operand(i, 2);
  floats[0] = a + b;
  floats[1] = a - b;
  floats[2] = a * b;
  floats[3] = __hadd_sat(a, b);
  floats[4] = __hmul_sat(a, b);
  floats[5] = __hmin(a, b);
  floats[6] = __hmax(a, b);
  floats[7] = __hfma(a, b, c);
  floats[8] = __hfma_sat(a, b, c);
  floats[9] = __hneg(a);
  floats[10] = __habs(a);
  shorts[0] = __heq(a, b);
  shorts[1] = __hne(a, b);
  shorts[2] = __hlt(a, b);
  shorts[3] = __hge(a, b);
  shorts[4] = __hleu(a, b);
  shorts[5] = __hgtu(a, b);
  shorts[6] = __hisnan(a);
  shorts[7] = __hisinf(a);
}
