// Every atomic operation on 32-bit integers, with no contention.
// launch: --grid 3 --block 65 --arg cells=zeros(3705) --arg words=zeros(2925)
// launch: --grid 1,1,2 --block 3,2,2 --arg cells=zeros(456) --arg words=zeros(360)

#include "operands.cuh"

__global__ void atomics32(u32* cells, u32* words) {
  const u32 i = thread_in_grid();
  words += 15 * i;
  const u32 a = operand32(i, 0), b = operand32(i, 1), c = operand32(i, 2);
  // Each starts from `a` in a cell of its own.
  for (int k = 0; k < 19; ++k) cells[19 * i + k] = a;
  asm volatile("atom.add.u32 %0, [%1], %2;" : "=r"(words[0]) : "l"(cells + 19 * i), "r"(b) : "memory");
  asm volatile("atom.min.s32 %0, [%1], %2;" : "=r"(words[1]) : "l"(cells + 19 * i + 1), "r"(b) : "memory");
  asm volatile("atom.min.u32 %0, [%1], %2;" : "=r"(words[2]) : "l"(cells + 19 * i + 2), "r"(b) : "memory");
  asm volatile("atom.max.s32 %0, [%1], %2;" : "=r"(words[3]) : "l"(cells + 19 * i + 3), "r"(b) : "memory");
  asm volatile("atom.max.u32 %0, [%1], %2;" : "=r"(words[4]) : "l"(cells + 19 * i + 4), "r"(b) : "memory");
  asm volatile("atom.inc.u32 %0, [%1], %2;" : "=r"(words[5]) : "l"(cells + 19 * i + 5), "r"(b) : "memory");
  asm volatile("atom.dec.u32 %0, [%1], %2;" : "=r"(words[6]) : "l"(cells + 19 * i + 6), "r"(b) : "memory");
  asm volatile("atom.and.b32 %0, [%1], %2;" : "=r"(words[7]) : "l"(cells + 19 * i + 7), "r"(b) : "memory");
  asm volatile("atom.or.b32 %0, [%1], %2;" : "=r"(words[8]) : "l"(cells + 19 * i + 8), "r"(b) : "memory");
  asm volatile("atom.xor.b32 %0, [%1], %2;" : "=r"(words[9]) : "l"(cells + 19 * i + 9), "r"(b) : "memory");
  asm volatile("atom.exch.b32 %0, [%1], %2;" : "=r"(words[10]) : "l"(cells + 19 * i + 10), "r"(b) : "memory");
  asm volatile("atom.cas.b32 %0, [%1], %2, %3;"
               : "=r"(words[11])
               : "l"(cells + 19 * i + 11), "r"(b), "r"(c)
               : "memory");
  asm volatile("atom.acquire.cta.add.s32 %0, [%1], %2;"
               : "=r"(words[12])
               : "l"(cells + 19 * i + 12), "r"(b)
               : "memory");
  asm volatile("atom.release.sys.exch.b32 %0, [%1], %2;"
               : "=r"(words[13])
               : "l"(cells + 19 * i + 13), "r"(b)
               : "memory");
  asm volatile("atom.acq_rel.gpu.cas.b32 %0, [%1], %2, %3;"
               : "=r"(words[14])
               : "l"(cells + 19 * i + 14), "r"(b), "r"(c)
               : "memory");
  asm volatile("red.add.u32 [%0], %1;" : : "l"(cells + 19 * i + 15), "r"(b) : "memory");
  asm volatile("red.min.s32 [%0], %1;" : : "l"(cells + 19 * i + 16), "r"(b) : "memory");
  asm volatile("red.inc.u32 [%0], %1;" : : "l"(cells + 19 * i + 17), "r"(b) : "memory");
  asm volatile("red.release.gpu.xor.b32 [%0], %1;" : : "l"(cells + 19 * i + 18), "r"(b) : "memory");
}
