// Extracting, inserting and masking fields, some of which run off the end.
// launch: --grid 3 --block 65 --arg words=zeros(975) --arg longs=zeros(585)
// launch: --grid 1,1,2 --block 3,2,2 --arg words=zeros(120) --arg longs=zeros(72)

#include "operands.cuh"

__global__ void bit_fields(u32* words, u64* longs) {
  const u32 i = thread_in_grid();
  words += 5 * i;
  longs += 3 * i;
  const u32 a = scramble(i) >> 32, b = operand32(i, 2);
  const u64 x = scramble(i), y = operand64(i, 2);
  const u32 start = i < 144 ? operand32(i, 0) % 256 : i % 64,
            length = i < 144 ? operand32(i, 1) % 256 : i % 23;
  asm("bfe.u32 %0, %1, %2, %3;" : "=r"(words[0]) : "r"(a), "r"(start), "r"(length));
  asm("bfe.s32 %0, %1, %2, %3;" : "=r"(words[1]) : "r"(a), "r"(start), "r"(length));
  asm("bfe.u64 %0, %1, %2, %3;" : "=l"(longs[0]) : "l"(x), "r"(start), "r"(length));
  asm("bfe.s64 %0, %1, %2, %3;" : "=l"(longs[1]) : "l"(x), "r"(start), "r"(length));
  asm("bfi.b32 %0, %1, %2, %3, %4;" : "=r"(words[2]) : "r"(a), "r"(b), "r"(start), "r"(length));
  asm("bfi.b64 %0, %1, %2, %3, %4;" : "=l"(longs[2]) : "l"(x), "l"(y), "r"(start), "r"(length));
  asm("bmsk.clamp.b32 %0, %1, %2;" : "=r"(words[3]) : "r"(start), "r"(length));
  asm("bmsk.wrap.b32 %0, %1, %2;" : "=r"(words[4]) : "r"(start), "r"(length));
}
