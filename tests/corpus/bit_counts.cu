// Counting, finding and reversing bits.
// launch: --grid 3 --block 65 --arg words=zeros(3120) --arg longs=zeros(195)
// launch: --grid 2,2 --block 4,3 --arg words=zeros(768) --arg longs=zeros(48)

#include "operands.cuh"

__global__ void bit_counts(u32* words, u64* longs) {
  const u32 i = thread_in_grid();
  words += 16 * i;
  longs += i;
  const u32 a = operand32(i, 0) >> i / 144 * (i % 32), base = i % 32;
  const u64 x = operand64(i, 0) >> i / 144 * (i % 64);
  const int offset = i % 9 - 4;
  asm("popc.b32 %0, %1;" : "=r"(words[0]) : "r"(a));
  asm("clz.b32 %0, %1;" : "=r"(words[1]) : "r"(a));
  asm("popc.b64 %0, %1;" : "=r"(words[2]) : "l"(x));
  asm("clz.b64 %0, %1;" : "=r"(words[3]) : "l"(x));
  asm("brev.b32 %0, %1;" : "=r"(words[4]) : "r"(a));
  asm("brev.b64 %0, %1;" : "=l"(longs[0]) : "l"(x));
  asm("bfind.u32 %0, %1;" : "=r"(words[5]) : "r"(a));
  asm("bfind.s32 %0, %1;" : "=r"(words[6]) : "r"(a));
  asm("bfind.shiftamt.u32 %0, %1;" : "=r"(words[7]) : "r"(a));
  asm("bfind.shiftamt.s32 %0, %1;" : "=r"(words[8]) : "r"(a));
  asm("bfind.u64 %0, %1;" : "=r"(words[9]) : "l"(x));
  asm("bfind.s64 %0, %1;" : "=r"(words[10]) : "l"(x));
  asm("bfind.shiftamt.u64 %0, %1;" : "=r"(words[11]) : "l"(x));
  asm("bfind.shiftamt.s64 %0, %1;" : "=r"(words[12]) : "l"(x));
  asm("fns.b32 %0, %1, %2, %3;" : "=r"(words[13]) : "r"(a), "r"(base), "r"(offset));
  words[14] = __ffs(a);
  words[15] = __ffsll(x);
}
