// Conversions between integer types, wrapping and saturating.
// launch: --grid 1 --block 65 --arg shorts=zeros(390) --arg words=zeros(1105) --arg longs=zeros(520)
// launch: --grid 2,2 --block 4,3 --arg shorts=zeros(288) --arg words=zeros(816) --arg longs=zeros(384)

#include "operands.cuh"

__global__ void convert_integers(u16* shorts, u32* words, u64* longs) {
  const u32 i = thread_in_grid();
  shorts += 6 * i;
  words += 17 * i;
  longs += 8 * i;
  const u32 a = operand32(i < 12 ? i : i + 144, 0) >> i / 12 * 3 % 32;
  const u64 x = operand64(i < 12 ? i : i + 144, 0);
  const u16 m = operand16(i < 12 ? i : i + 144, 0);
  asm("cvt.s32.s8 %0, %1;" : "=r"(words[0]) : "r"(a));
  asm("cvt.u32.u8 %0, %1;" : "=r"(words[1]) : "r"(a));
  asm("cvt.u32.s8 %0, %1;" : "=r"(words[2]) : "r"(a));
  asm("cvt.s8.s32 %0, %1;" : "=r"(words[3]) : "r"(a));
  asm("cvt.u8.u32 %0, %1;" : "=r"(words[4]) : "r"(a));
  asm("cvt.sat.s8.s32 %0, %1;" : "=r"(words[5]) : "r"(a));
  asm("cvt.sat.u8.s32 %0, %1;" : "=r"(words[6]) : "r"(a));
  asm("cvt.sat.u8.u32 %0, %1;" : "=r"(words[7]) : "r"(a));
  asm("cvt.sat.u32.s32 %0, %1;" : "=r"(words[8]) : "r"(a));
  asm("cvt.sat.s32.u32 %0, %1;" : "=r"(words[9]) : "r"(a));
  asm("cvt.u16.u32 %0, %1;" : "=h"(shorts[0]) : "r"(a));
  asm("cvt.sat.s16.s32 %0, %1;" : "=h"(shorts[1]) : "r"(a));
  asm("cvt.sat.u16.s32 %0, %1;" : "=h"(shorts[2]) : "r"(a));
  asm("cvt.sat.s16.u32 %0, %1;" : "=h"(shorts[3]) : "r"(a));
  asm("cvt.s16.s8 %0, %1;" : "=h"(shorts[4]) : "h"(m));
  asm("cvt.sat.u16.s16 %0, %1;" : "=h"(shorts[5]) : "h"(m));
  asm("cvt.s32.s16 %0, %1;" : "=r"(words[10]) : "h"(m));
  asm("cvt.u32.u16 %0, %1;" : "=r"(words[11]) : "h"(m));
  asm("cvt.u32.s16 %0, %1;" : "=r"(words[12]) : "h"(m));
  asm("cvt.s64.s16 %0, %1;" : "=l"(longs[0]) : "h"(m));
  asm("cvt.u64.u16 %0, %1;" : "=l"(longs[1]) : "h"(m));
  asm("cvt.s64.s32 %0, %1;" : "=l"(longs[2]) : "r"(a));
  asm("cvt.u64.u32 %0, %1;" : "=l"(longs[3]) : "r"(a));
  asm("cvt.u64.s32 %0, %1;" : "=l"(longs[4]) : "r"(a));
  asm("cvt.sat.u64.s32 %0, %1;" : "=l"(longs[5]) : "r"(a));
  asm("cvt.u32.u64 %0, %1;" : "=r"(words[13]) : "l"(x));
  asm("cvt.sat.s32.s64 %0, %1;" : "=r"(words[14]) : "l"(x));
  asm("cvt.sat.u32.s64 %0, %1;" : "=r"(words[15]) : "l"(x));
  asm("cvt.sat.s32.u64 %0, %1;" : "=r"(words[16]) : "l"(x));
  asm("cvt.sat.u64.s64 %0, %1;" : "=l"(longs[6]) : "l"(x));
  asm("cvt.sat.s64.u64 %0, %1;" : "=l"(longs[7]) : "l"(x));
}
