// Integer division and remainder, wherever the result is defined.
// launch: --grid 3 --block 65 --arg shorts=zeros(780) --arg words=zeros(780) --arg longs=zeros(780)
// launch: --grid 1 --block 1 --arg shorts=zeros(4) --arg words=zeros(4) --arg longs=zeros(4)

#include "operands.cuh"

__global__ void divide(u16* shorts, u32* words, u64* longs) {
  const u32 i = thread_in_grid();
  shorts += 4 * i;
  words += 4 * i;
  longs += 4 * i;
  const u16 a16 = operand16(i, 0), b16 = operand16(i, 1);
  if (b16 != 0 && (a16 != 0x8000 || b16 != 0xffff)) {
    asm("div.u16 %0, %1, %2;" : "=h"(shorts[0]) : "h"(a16), "h"(b16));
    asm("div.s16 %0, %1, %2;" : "=h"(shorts[1]) : "h"(a16), "h"(b16));
    asm("rem.u16 %0, %1, %2;" : "=h"(shorts[2]) : "h"(a16), "h"(b16));
    asm("rem.s16 %0, %1, %2;" : "=h"(shorts[3]) : "h"(a16), "h"(b16));
  }
  const u32 a32 = operand32(i, 0), b32 = operand32(i, 1);
  if (b32 != 0 && (a32 != 0x80000000 || b32 != 0xffffffff)) {
    asm("div.u32 %0, %1, %2;" : "=r"(words[0]) : "r"(a32), "r"(b32));
    asm("div.s32 %0, %1, %2;" : "=r"(words[1]) : "r"(a32), "r"(b32));
    asm("rem.u32 %0, %1, %2;" : "=r"(words[2]) : "r"(a32), "r"(b32));
    asm("rem.s32 %0, %1, %2;" : "=r"(words[3]) : "r"(a32), "r"(b32));
  }
  const u64 a64 = operand64(i, 0), b64 = operand64(i, 1);
  if (b64 != 0 && (a64 != 0x8000000000000000 || b64 != 0xffffffffffffffff)) {
    asm("div.u64 %0, %1, %2;" : "=l"(longs[0]) : "l"(a64), "l"(b64));
    asm("div.s64 %0, %1, %2;" : "=l"(longs[1]) : "l"(a64), "l"(b64));
    asm("rem.u64 %0, %1, %2;" : "=l"(longs[2]) : "l"(a64), "l"(b64));
    asm("rem.s64 %0, %1, %2;" : "=l"(longs[3]) : "l"(a64), "l"(b64));
  }
}
