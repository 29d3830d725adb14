// The SIMD intrinsics, on two shorts or four bytes at a time.
// launch: --grid 3 --block 65 --arg words=zeros(2925)
// launch: --grid 2 --block 7 --arg words=zeros(210)

#include "operands.cuh"

__global__ void packed_integers(u32* words) {
  const u32 i = thread_in_grid();
  words += 15 * i;
  const u32 a = operand32(i, 0), b = operand32(i, 1);
  words[0] = __vadd2(a, b);
  words[1] = __vsub4(a, b);
  words[2] = __vaddss2(a, b);
  words[3] = __vsubus4(a, b);
  words[4] = __vavgu4(a, b);
  words[5] = __vabsdiffs2(a, b);
  words[6] = __vmaxs4(a, b);
  words[7] = __vminu2(a, b);
  words[8] = __vcmpgts2(a, b);
  words[9] = __vseteq4(a, b);
  words[10] = __vabsss2(a);
  words[11] = __vneg2(a);
  words[12] = __hadd(a, b);
  words[13] = __rhadd(a, b);
  words[14] = __uhadd(a, b);
}
