// Arithmetic on 32-bit integers, signed and unsigned.
// launch: --grid 3 --block 65 --arg words=zeros(3705) --arg longs=zeros(780)
// launch: --grid 1 --block 32 --arg words=zeros(608) --arg longs=zeros(128)

#include "operands.cuh"

__global__ void arithmetic32(u32* words, u64* longs) {
  const u32 i = thread_in_grid();
  words += 19 * i;
  longs += 4 * i;
  const u32 a = operand32(i, 0), b = operand32(i, 1), c = operand32(i, 2);
  asm("add.s32 %0, %1, %2;" : "=r"(words[0]) : "r"(a), "r"(b));
  asm("sub.s32 %0, %1, %2;" : "=r"(words[1]) : "r"(a), "r"(b));
  asm("neg.s32 %0, %1;" : "=r"(words[2]) : "r"(a));
  asm("abs.s32 %0, %1;" : "=r"(words[3]) : "r"(a));
  asm("min.u32 %0, %1, %2;" : "=r"(words[4]) : "r"(a), "r"(b));
  asm("min.s32 %0, %1, %2;" : "=r"(words[5]) : "r"(a), "r"(b));
  asm("max.u32 %0, %1, %2;" : "=r"(words[6]) : "r"(a), "r"(b));
  asm("max.s32 %0, %1, %2;" : "=r"(words[7]) : "r"(a), "r"(b));
  asm("mul.lo.s32 %0, %1, %2;" : "=r"(words[8]) : "r"(a), "r"(b));
  asm("mul.hi.u32 %0, %1, %2;" : "=r"(words[9]) : "r"(a), "r"(b));
  asm("mul.hi.s32 %0, %1, %2;" : "=r"(words[10]) : "r"(a), "r"(b));
  asm("mad.lo.s32 %0, %1, %2, %3;" : "=r"(words[11]) : "r"(a), "r"(b), "r"(c));
  asm("mad.hi.u32 %0, %1, %2, %3;" : "=r"(words[12]) : "r"(a), "r"(b), "r"(c));
  asm("mad.hi.s32 %0, %1, %2, %3;" : "=r"(words[13]) : "r"(a), "r"(b), "r"(c));
  asm("sad.u32 %0, %1, %2, %3;" : "=r"(words[14]) : "r"(a), "r"(b), "r"(c));
  asm("sad.s32 %0, %1, %2, %3;" : "=r"(words[15]) : "r"(a), "r"(b), "r"(c));
  const u64 wide = operand64(i, 2);
  asm("mul.wide.u32 %0, %1, %2;" : "=l"(longs[0]) : "r"(a), "r"(b));
  asm("mul.wide.s32 %0, %1, %2;" : "=l"(longs[1]) : "r"(a), "r"(b));
  asm("mad.wide.u32 %0, %1, %2, %3;" : "=l"(longs[2]) : "r"(a), "r"(b), "l"(wide));
  asm("mad.wide.s32 %0, %1, %2, %3;" : "=l"(longs[3]) : "r"(a), "r"(b), "l"(wide));
  asm("add.sat.s32 %0, %1, %2;" : "=r"(words[16]) : "r"(a), "r"(b));
  asm("sub.sat.s32 %0, %1, %2;" : "=r"(words[17]) : "r"(a), "r"(b));
  asm("mad.hi.sat.s32 %0, %1, %2, %3;" : "=r"(words[18]) : "r"(a), "r"(b), "r"(c));
}
