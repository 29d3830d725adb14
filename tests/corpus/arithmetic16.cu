// Arithmetic on 16-bit integers, signed and unsigned.
// launch: --grid 3 --block 65 --arg shorts=zeros(3120) --arg words=zeros(780)
// launch: --grid 1 --block 1 --arg shorts=zeros(16) --arg words=zeros(4)

#include "operands.cuh"

__global__ void arithmetic16(u16* shorts, u32* words) {
  const u32 i = thread_in_grid();
  shorts += 16 * i;
  words += 4 * i;
  const u16 a = operand16(i, 0), b = operand16(i, 1), c = operand16(i, 2);
  asm("add.s16 %0, %1, %2;" : "=h"(shorts[0]) : "h"(a), "h"(b));
  asm("sub.s16 %0, %1, %2;" : "=h"(shorts[1]) : "h"(a), "h"(b));
  asm("neg.s16 %0, %1;" : "=h"(shorts[2]) : "h"(a));
  asm("abs.s16 %0, %1;" : "=h"(shorts[3]) : "h"(a));
  asm("min.u16 %0, %1, %2;" : "=h"(shorts[4]) : "h"(a), "h"(b));
  asm("min.s16 %0, %1, %2;" : "=h"(shorts[5]) : "h"(a), "h"(b));
  asm("max.u16 %0, %1, %2;" : "=h"(shorts[6]) : "h"(a), "h"(b));
  asm("max.s16 %0, %1, %2;" : "=h"(shorts[7]) : "h"(a), "h"(b));
  asm("mul.lo.s16 %0, %1, %2;" : "=h"(shorts[8]) : "h"(a), "h"(b));
  asm("mul.hi.u16 %0, %1, %2;" : "=h"(shorts[9]) : "h"(a), "h"(b));
  asm("mul.hi.s16 %0, %1, %2;" : "=h"(shorts[10]) : "h"(a), "h"(b));
  asm("mad.lo.s16 %0, %1, %2, %3;" : "=h"(shorts[11]) : "h"(a), "h"(b), "h"(c));
  asm("mad.hi.u16 %0, %1, %2, %3;" : "=h"(shorts[12]) : "h"(a), "h"(b), "h"(c));
  asm("mad.hi.s16 %0, %1, %2, %3;" : "=h"(shorts[13]) : "h"(a), "h"(b), "h"(c));
  asm("sad.u16 %0, %1, %2, %3;" : "=h"(shorts[14]) : "h"(a), "h"(b), "h"(c));
  asm("sad.s16 %0, %1, %2, %3;" : "=h"(shorts[15]) : "h"(a), "h"(b), "h"(c));
  const u32 wide = operand32(i, 2);
  asm("mul.wide.u16 %0, %1, %2;" : "=r"(words[0]) : "h"(a), "h"(b));
  asm("mul.wide.s16 %0, %1, %2;" : "=r"(words[1]) : "h"(a), "h"(b));
  asm("mad.wide.u16 %0, %1, %2, %3;" : "=r"(words[2]) : "h"(a), "h"(b), "r"(wide));
  asm("mad.wide.s16 %0, %1, %2, %3;" : "=r"(words[3]) : "h"(a), "h"(b), "r"(wide));
}
