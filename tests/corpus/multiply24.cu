// 24-bit multiplies, and dot products of bytes.
// launch: --grid 3 --block 65 --arg words=zeros(3705)
// launch: --grid 2 --block 7 --arg words=zeros(266)

#include "operands.cuh"

__global__ void multiply24(u32* words) {
  const u32 i = thread_in_grid();
  words += 19 * i;
  const u32 a = operand32(i, 0), b = operand32(i, 1), c = operand32(i, 2);
  asm("mul24.lo.u32 %0, %1, %2;" : "=r"(words[0]) : "r"(a), "r"(b));
  asm("mul24.lo.s32 %0, %1, %2;" : "=r"(words[1]) : "r"(a), "r"(b));
  asm("mul24.hi.u32 %0, %1, %2;" : "=r"(words[2]) : "r"(a), "r"(b));
  asm("mul24.hi.s32 %0, %1, %2;" : "=r"(words[3]) : "r"(a), "r"(b));
  asm("mad24.lo.u32 %0, %1, %2, %3;" : "=r"(words[4]) : "r"(a), "r"(b), "r"(c));
  asm("mad24.lo.s32 %0, %1, %2, %3;" : "=r"(words[5]) : "r"(a), "r"(b), "r"(c));
  asm("mad24.hi.u32 %0, %1, %2, %3;" : "=r"(words[6]) : "r"(a), "r"(b), "r"(c));
  asm("mad24.hi.s32 %0, %1, %2, %3;" : "=r"(words[7]) : "r"(a), "r"(b), "r"(c));
  asm("mad24.hi.sat.s32 %0, %1, %2, %3;" : "=r"(words[8]) : "r"(a), "r"(b), "r"(c));
  asm("dp4a.u32.u32 %0, %1, %2, %3;" : "=r"(words[9]) : "r"(a), "r"(b), "r"(c));
  asm("dp4a.u32.s32 %0, %1, %2, %3;" : "=r"(words[10]) : "r"(a), "r"(b), "r"(c));
  asm("dp4a.s32.u32 %0, %1, %2, %3;" : "=r"(words[11]) : "r"(a), "r"(b), "r"(c));
  asm("dp4a.s32.s32 %0, %1, %2, %3;" : "=r"(words[12]) : "r"(a), "r"(b), "r"(c));
  asm("dp2a.lo.u32.u32 %0, %1, %2, %3;" : "=r"(words[13]) : "r"(a), "r"(b), "r"(c));
  asm("dp2a.lo.s32.s32 %0, %1, %2, %3;" : "=r"(words[14]) : "r"(a), "r"(b), "r"(c));
  asm("dp2a.lo.u32.s32 %0, %1, %2, %3;" : "=r"(words[15]) : "r"(a), "r"(b), "r"(c));
  asm("dp2a.hi.u32.u32 %0, %1, %2, %3;" : "=r"(words[16]) : "r"(a), "r"(b), "r"(c));
  asm("dp2a.hi.s32.s32 %0, %1, %2, %3;" : "=r"(words[17]) : "r"(a), "r"(b), "r"(c));
  asm("dp2a.hi.u32.s32 %0, %1, %2, %3;" : "=r"(words[18]) : "r"(a), "r"(b), "r"(c));
}
