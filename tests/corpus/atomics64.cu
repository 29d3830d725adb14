// Every atomic operation on 64-bit integers, with no contention.
// launch: --grid 3 --block 65 --arg cells=zeros(2340) --arg longs=zeros(1950)
// launch: --grid 1 --block 1 --arg cells=zeros(12) --arg longs=zeros(10)

#include "operands.cuh"

__global__ void atomics64(u64* cells, u64* longs) {
  const u32 i = thread_in_grid();
  longs += 10 * i;
  const u64 a = operand64(i, 0), b = operand64(i, 1), c = operand64(i, 2);
  // Each starts from `a` in a cell of its own.
  for (int k = 0; k < 12; ++k) cells[12 * i + k] = a;
  asm volatile("atom.add.u64 %0, [%1], %2;" : "=l"(longs[0]) : "l"(cells + 12 * i), "l"(b) : "memory");
  asm volatile("atom.min.s64 %0, [%1], %2;" : "=l"(longs[1]) : "l"(cells + 12 * i + 1), "l"(b) : "memory");
  asm volatile("atom.min.u64 %0, [%1], %2;" : "=l"(longs[2]) : "l"(cells + 12 * i + 2), "l"(b) : "memory");
  asm volatile("atom.max.s64 %0, [%1], %2;" : "=l"(longs[3]) : "l"(cells + 12 * i + 3), "l"(b) : "memory");
  asm volatile("atom.max.u64 %0, [%1], %2;" : "=l"(longs[4]) : "l"(cells + 12 * i + 4), "l"(b) : "memory");
  asm volatile("atom.and.b64 %0, [%1], %2;" : "=l"(longs[5]) : "l"(cells + 12 * i + 5), "l"(b) : "memory");
  asm volatile("atom.or.b64 %0, [%1], %2;" : "=l"(longs[6]) : "l"(cells + 12 * i + 6), "l"(b) : "memory");
  asm volatile("atom.xor.b64 %0, [%1], %2;" : "=l"(longs[7]) : "l"(cells + 12 * i + 7), "l"(b) : "memory");
  asm volatile("atom.exch.b64 %0, [%1], %2;" : "=l"(longs[8]) : "l"(cells + 12 * i + 8), "l"(b) : "memory");
  asm volatile("atom.cas.b64 %0, [%1], %2, %3;"
               : "=l"(longs[9])
               : "l"(cells + 12 * i + 9), "l"(b), "l"(c)
               : "memory");
  asm volatile("red.add.u64 [%0], %1;" : : "l"(cells + 12 * i + 10), "l"(b) : "memory");
  asm volatile("red.max.s64 [%0], %1;" : : "l"(cells + 12 * i + 11), "l"(b) : "memory");
}
