// Arithmetic on 64-bit integers, signed and unsigned.
// launch: --grid 3 --block 65 --arg longs=zeros(3120)
// launch: --grid 2,2 --block 4,3 --arg longs=zeros(768)

#include "operands.cuh"

__global__ void arithmetic64(u64* longs) {
  const u32 i = thread_in_grid();
  longs += 16 * i;
  const u64 a = operand64(i, 0), b = operand64(i, 1), c = operand64(i, 2);
  asm("add.s64 %0, %1, %2;" : "=l"(longs[0]) : "l"(a), "l"(b));
  asm("sub.s64 %0, %1, %2;" : "=l"(longs[1]) : "l"(a), "l"(b));
  asm("neg.s64 %0, %1;" : "=l"(longs[2]) : "l"(a));
  asm("abs.s64 %0, %1;" : "=l"(longs[3]) : "l"(a));
  asm("min.u64 %0, %1, %2;" : "=l"(longs[4]) : "l"(a), "l"(b));
  asm("min.s64 %0, %1, %2;" : "=l"(longs[5]) : "l"(a), "l"(b));
  asm("max.u64 %0, %1, %2;" : "=l"(longs[6]) : "l"(a), "l"(b));
  asm("max.s64 %0, %1, %2;" : "=l"(longs[7]) : "l"(a), "l"(b));
  asm("mul.lo.s64 %0, %1, %2;" : "=l"(longs[8]) : "l"(a), "l"(b));
  asm("mul.hi.u64 %0, %1, %2;" : "=l"(longs[9]) : "l"(a), "l"(b));
  asm("mul.hi.s64 %0, %1, %2;" : "=l"(longs[10]) : "l"(a), "l"(b));
  asm("mad.lo.s64 %0, %1, %2, %3;" : "=l"(longs[11]) : "l"(a), "l"(b), "l"(c));
  asm("mad.hi.u64 %0, %1, %2, %3;" : "=l"(longs[12]) : "l"(a), "l"(b), "l"(c));
  asm("mad.hi.s64 %0, %1, %2, %3;" : "=l"(longs[13]) : "l"(a), "l"(b), "l"(c));
  asm("sad.u64 %0, %1, %2, %3;" : "=l"(longs[14]) : "l"(a), "l"(b), "l"(c));
  asm("sad.s64 %0, %1, %2, %3;" : "=l"(longs[15]) : "l"(a), "l"(b), "l"(c));
}
