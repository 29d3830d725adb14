// Bitwise operations and shifts on 32-bit integers; a shift may exceed the width.
// launch: --grid 3 --block 65 --arg words=zeros(1755)
// launch: --grid 1 --block 128 --arg words=zeros(1152)

#include "operands.cuh"

__global__ void logic32(u32* words) {
  const u32 i = thread_in_grid();
  words += 9 * i;
  const u32 a = operand32(i, 0), b = operand32(i, 1);
  const u32 shift = i < 144 ? b : b % 32;
  asm("and.b32 %0, %1, %2;" : "=r"(words[0]) : "r"(a), "r"(b));
  asm("or.b32 %0, %1, %2;" : "=r"(words[1]) : "r"(a), "r"(b));
  asm("xor.b32 %0, %1, %2;" : "=r"(words[2]) : "r"(a), "r"(b));
  asm("not.b32 %0, %1;" : "=r"(words[3]) : "r"(a));
  asm("cnot.b32 %0, %1;" : "=r"(words[4]) : "r"(a));
  asm("shl.b32 %0, %1, %2;" : "=r"(words[5]) : "r"(a), "r"(shift));
  asm("shr.b32 %0, %1, %2;" : "=r"(words[6]) : "r"(a), "r"(shift));
  asm("shr.u32 %0, %1, %2;" : "=r"(words[7]) : "r"(a), "r"(shift));
  asm("shr.s32 %0, %1, %2;" : "=r"(words[8]) : "r"(a), "r"(shift));
}
