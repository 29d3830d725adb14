// Atomics on 16-bit cells, with no contention.
// launch: --grid 4 --block 65 --arg cells=zeros(780) --arg shorts=zeros(520)
// launch: --grid 2 --block 7 --arg cells=zeros(42) --arg shorts=zeros(28)

#include "operands.cuh"

__global__ void atomics16(u16* cells, u16* shorts) {
  const u32 i = thread_in_grid();
  shorts += 2 * i;
  const u16 a = operand_half(i, 0), b = operand_half(i, 1), c = operand_half(i, 2);
  // Each starts from `a` in a cell of its own.
  for (int k = 0; k < 3; ++k) cells[3 * i + k] = a;
  asm volatile("atom.cas.b16 %0, [%1], %2, %3;"
               : "=h"(shorts[0])
               : "l"(cells + 3 * i), "h"(b), "h"(c)
               : "memory");
  asm volatile("atom.add.noftz.f16 %0, [%1], %2;"
               : "=h"(shorts[1])
               : "l"(cells + 3 * i + 1), "h"(b)
               : "memory");
  asm volatile("red.add.noftz.f16 [%0], %1;" : : "l"(cells + 3 * i + 2), "h"(b) : "memory");
}
