// Bitwise operations and shifts on 64-bit integers; a shift may exceed the width.
// launch: --grid 3 --block 65 --arg longs=zeros(1755)
// launch: --grid 1,1,2 --block 3,2,2 --arg longs=zeros(216)

#include "operands.cuh"

__global__ void logic64(u64* longs) {
  const u32 i = thread_in_grid();
  longs += 9 * i;
  const u64 a = operand64(i, 0), b = operand64(i, 1);
  const u32 shift = i < 144 ? b : b % 64;
  asm("and.b64 %0, %1, %2;" : "=l"(longs[0]) : "l"(a), "l"(b));
  asm("or.b64 %0, %1, %2;" : "=l"(longs[1]) : "l"(a), "l"(b));
  asm("xor.b64 %0, %1, %2;" : "=l"(longs[2]) : "l"(a), "l"(b));
  asm("not.b64 %0, %1;" : "=l"(longs[3]) : "l"(a));
  asm("cnot.b64 %0, %1;" : "=l"(longs[4]) : "l"(a));
  asm("shl.b64 %0, %1, %2;" : "=l"(longs[5]) : "l"(a), "r"(shift));
  asm("shr.b64 %0, %1, %2;" : "=l"(longs[6]) : "l"(a), "r"(shift));
  asm("shr.u64 %0, %1, %2;" : "=l"(longs[7]) : "l"(a), "r"(shift));
  asm("shr.s64 %0, %1, %2;" : "=l"(longs[8]) : "l"(a), "r"(shift));
}
