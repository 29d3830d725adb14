// Integer comparisons of every width, to predicates and to registers.
// launch: --grid 3 --block 65 --arg shorts=zeros(3120) --arg words=zeros(780) --arg floats=zeros(195)
// launch: --grid 1 --block 128 --arg shorts=zeros(2048) --arg words=zeros(512) --arg floats=zeros(128)

#include "operands.cuh"

__global__ void compare_integers(u16* shorts, u32* words, float* floats) {
  const u32 i = thread_in_grid();
  shorts += 16 * i;
  words += 4 * i;
  floats += i;
  const u32 a = operand32(i, 0), b = operand32(i, 1);
  const u16 m = operand16(i, 0), n = operand16(i, 1);
  const u64 x = operand64(i, 0), y = operand64(i, 1);
  asm("{ .reg .pred p; setp.eq.b16 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[0]) : "h"(m), "h"(n));
  asm("{ .reg .pred p; setp.lt.s16 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[1]) : "h"(m), "h"(n));
  asm("{ .reg .pred p; setp.ge.s16 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[2]) : "h"(m), "h"(n));
  asm("{ .reg .pred p; setp.le.u16 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[3]) : "h"(m), "h"(n));
  asm("{ .reg .pred p; setp.hi.u16 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[4]) : "h"(m), "h"(n));
  asm("{ .reg .pred p; setp.ne.b32 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[5]) : "r"(a), "r"(b));
  asm("{ .reg .pred p; setp.le.s32 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[6]) : "r"(a), "r"(b));
  asm("{ .reg .pred p; setp.gt.s32 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[7]) : "r"(a), "r"(b));
  asm("{ .reg .pred p; setp.lo.u32 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[8]) : "r"(a), "r"(b));
  asm("{ .reg .pred p; setp.ls.u32 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[9]) : "r"(a), "r"(b));
  asm("{ .reg .pred p; setp.hs.u32 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[10]) : "r"(a), "r"(b));
  asm("{ .reg .pred p; setp.eq.s64 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[11]) : "l"(x), "l"(y));
  asm("{ .reg .pred p; setp.lt.s64 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[12]) : "l"(x), "l"(y));
  asm("{ .reg .pred p; setp.ge.s64 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[13]) : "l"(x), "l"(y));
  asm("{ .reg .pred p; setp.lt.u64 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[14]) : "l"(x), "l"(y));
  asm("{ .reg .pred p; setp.gt.u64 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[15]) : "l"(x), "l"(y));
  asm("set.lt.u32.s32 %0, %1, %2;" : "=r"(words[0]) : "r"(a), "r"(b));
  asm("set.ge.s32.u32 %0, %1, %2;" : "=r"(words[1]) : "r"(a), "r"(b));
  asm("set.gt.f32.s32 %0, %1, %2;" : "=f"(floats[0]) : "r"(a), "r"(b));
  asm("set.le.u32.s64 %0, %1, %2;" : "=r"(words[2]) : "l"(x), "l"(y));
  asm("set.ne.u32.u16 %0, %1, %2;" : "=r"(words[3]) : "h"(m), "h"(n));
}
