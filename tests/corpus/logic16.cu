// Bitwise operations and shifts on 16-bit integers; a shift may exceed the width.
// launch: --grid 3 --block 65 --arg shorts=zeros(1755)
// launch: --grid 2 --block 7 --arg shorts=zeros(126)

#include "operands.cuh"

__global__ void logic16(u16* shorts) {
  const u32 i = thread_in_grid();
  shorts += 9 * i;
  const u16 a = operand16(i, 0), b = operand16(i, 1);
  const u32 shift = i < 144 ? b : b % 16;
  asm("and.b16 %0, %1, %2;" : "=h"(shorts[0]) : "h"(a), "h"(b));
  asm("or.b16 %0, %1, %2;" : "=h"(shorts[1]) : "h"(a), "h"(b));
  asm("xor.b16 %0, %1, %2;" : "=h"(shorts[2]) : "h"(a), "h"(b));
  asm("not.b16 %0, %1;" : "=h"(shorts[3]) : "h"(a));
  asm("cnot.b16 %0, %1;" : "=h"(shorts[4]) : "h"(a));
  asm("shl.b16 %0, %1, %2;" : "=h"(shorts[5]) : "h"(a), "r"(shift));
  asm("shr.b16 %0, %1, %2;" : "=h"(shorts[6]) : "h"(a), "r"(shift));
  asm("shr.u16 %0, %1, %2;" : "=h"(shorts[7]) : "h"(a), "r"(shift));
  asm("shr.s16 %0, %1, %2;" : "=h"(shorts[8]) : "h"(a), "r"(shift));
}
