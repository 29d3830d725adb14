// Double arithmetic rounded down, up and toward zero.
// launch: --grid 4 --block 65 --arg doubles=zeros(5460)
// launch: --grid 1 --block 128 --arg doubles=zeros(2688)

#include "operands.cuh"

__global__ void double_directed(double* doubles) {
  const u32 i = thread_in_grid();
  doubles += 21 * i;
  const double a = operand_double(i, 0), b = operand_double(i, 1), c = operand_double(i, 2);
  doubles[0] = __dadd_rd(a, b);
  doubles[1] = __dadd_ru(a, b);
  doubles[2] = __dadd_rz(a, b);
  doubles[3] = __dsub_rd(a, b);
  doubles[4] = __dsub_ru(a, b);
  doubles[5] = __dsub_rz(a, b);
  doubles[6] = __dmul_rd(a, b);
  doubles[7] = __dmul_ru(a, b);
  doubles[8] = __dmul_rz(a, b);
  doubles[9] = __ddiv_rd(a, b);
  doubles[10] = __ddiv_ru(a, b);
  doubles[11] = __ddiv_rz(a, b);
  doubles[12] = __dsqrt_rd(a);
  doubles[13] = __dsqrt_ru(a);
  doubles[14] = __dsqrt_rz(a);
  doubles[15] = __drcp_rd(a);
  doubles[16] = __drcp_ru(a);
  doubles[17] = __drcp_rz(a);
  doubles[18] = __fma_rd(a, b, c);
  doubles[19] = __fma_ru(a, b, c);
  doubles[20] = __fma_rz(a, b, c);
}
