// Ordered and unordered comparisons of floats and doubles, and tests of their class.
// launch: --grid 4 --block 65 --arg shorts=zeros(9360) --arg words=zeros(780) --arg floats=zeros(260)
// launch: --grid 2,2 --block 4,3 --arg shorts=zeros(1728) --arg words=zeros(144) --arg floats=zeros(48)

#include "operands.cuh"

__global__ void compare_floats(u16* shorts, u32* words, float* floats) {
  const u32 i = thread_in_grid();
  shorts += 36 * i;
  words += 3 * i;
  floats += i;
  const float a = operand_float(i, 0), b = operand_float(i, 1);
  const double x = operand_double(i, 0), y = operand_double(i, 1);
  asm("{ .reg .pred p; setp.eq.f32 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[0]) : "f"(a), "f"(b));
  asm("{ .reg .pred p; setp.ne.f32 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[1]) : "f"(a), "f"(b));
  asm("{ .reg .pred p; setp.lt.f32 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[2]) : "f"(a), "f"(b));
  asm("{ .reg .pred p; setp.le.f32 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[3]) : "f"(a), "f"(b));
  asm("{ .reg .pred p; setp.gt.f32 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[4]) : "f"(a), "f"(b));
  asm("{ .reg .pred p; setp.ge.f32 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[5]) : "f"(a), "f"(b));
  asm("{ .reg .pred p; setp.equ.f32 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[6]) : "f"(a), "f"(b));
  asm("{ .reg .pred p; setp.neu.f32 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[7]) : "f"(a), "f"(b));
  asm("{ .reg .pred p; setp.ltu.f32 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[8]) : "f"(a), "f"(b));
  asm("{ .reg .pred p; setp.leu.f32 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[9]) : "f"(a), "f"(b));
  asm("{ .reg .pred p; setp.gtu.f32 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[10]) : "f"(a), "f"(b));
  asm("{ .reg .pred p; setp.geu.f32 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[11]) : "f"(a), "f"(b));
  asm("{ .reg .pred p; setp.num.f32 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[12]) : "f"(a), "f"(b));
  asm("{ .reg .pred p; setp.nan.f32 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[13]) : "f"(a), "f"(b));
  asm("{ .reg .pred p; setp.eq.ftz.f32 p, %1, %2; selp.u16 %0, 1, 0, p; }"
      : "=h"(shorts[14])
      : "f"(a), "f"(b));
  asm("{ .reg .pred p; setp.lt.ftz.f32 p, %1, %2; selp.u16 %0, 1, 0, p; }"
      : "=h"(shorts[15])
      : "f"(a), "f"(b));
  asm("{ .reg .pred p; setp.eq.f64 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[16]) : "d"(x), "d"(y));
  asm("{ .reg .pred p; setp.ne.f64 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[17]) : "d"(x), "d"(y));
  asm("{ .reg .pred p; setp.lt.f64 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[18]) : "d"(x), "d"(y));
  asm("{ .reg .pred p; setp.ge.f64 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[19]) : "d"(x), "d"(y));
  asm("{ .reg .pred p; setp.neu.f64 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[20]) : "d"(x), "d"(y));
  asm("{ .reg .pred p; setp.leu.f64 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[21]) : "d"(x), "d"(y));
  asm("{ .reg .pred p; setp.gtu.f64 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[22]) : "d"(x), "d"(y));
  asm("{ .reg .pred p; setp.nan.f64 p, %1, %2; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[23]) : "d"(x), "d"(y));
  asm("set.lt.u32.f32 %0, %1, %2;" : "=r"(words[0]) : "f"(a), "f"(b));
  asm("set.geu.s32.f32 %0, %1, %2;" : "=r"(words[1]) : "f"(a), "f"(b));
  asm("set.eq.f32.f32 %0, %1, %2;" : "=f"(floats[0]) : "f"(a), "f"(b));
  asm("set.gt.u32.f64 %0, %1, %2;" : "=r"(words[2]) : "d"(x), "d"(y));
  asm("{ .reg .pred p; testp.finite.f32 p, %1; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[24]) : "f"(a));
  asm("{ .reg .pred p; testp.infinite.f32 p, %1; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[25]) : "f"(a));
  asm("{ .reg .pred p; testp.number.f32 p, %1; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[26]) : "f"(a));
  asm("{ .reg .pred p; testp.notanumber.f32 p, %1; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[27]) : "f"(a));
  asm("{ .reg .pred p; testp.normal.f32 p, %1; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[28]) : "f"(a));
  asm("{ .reg .pred p; testp.subnormal.f32 p, %1; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[29]) : "f"(a));
  asm("{ .reg .pred p; testp.finite.f64 p, %1; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[30]) : "d"(x));
  asm("{ .reg .pred p; testp.infinite.f64 p, %1; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[31]) : "d"(x));
  asm("{ .reg .pred p; testp.number.f64 p, %1; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[32]) : "d"(x));
  asm("{ .reg .pred p; testp.notanumber.f64 p, %1; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[33]) : "d"(x));
  asm("{ .reg .pred p; testp.normal.f64 p, %1; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[34]) : "d"(x));
  asm("{ .reg .pred p; testp.subnormal.f64 p, %1; selp.u16 %0, 1, 0, p; }" : "=h"(shorts[35]) : "d"(x));
}
