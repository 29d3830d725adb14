// Floats and doubles to integers, in every rounding, in and out of range.
// launch: --grid 1 --block 128 --arg shorts=zeros(768) --arg words=zeros(2304) --arg longs=zeros(1024)
// launch: --grid 1,1,2 --block 3,2,2 --arg shorts=zeros(144) --arg words=zeros(432) --arg longs=zeros(192)

#include "operands.cuh"

__global__ void convert_to_integers(u16* shorts, u32* words, u64* longs) {
  const u32 i = thread_in_grid();
  shorts += 6 * i;
  words += 18 * i;
  longs += 8 * i;
  const double x = operand_to_round(i);
  const float a = x;
  asm("cvt.rni.s32.f32 %0, %1;" : "=r"(words[0]) : "f"(a));
  asm("cvt.rni.u32.f32 %0, %1;" : "=r"(words[1]) : "f"(a));
  asm("cvt.rzi.s32.f32 %0, %1;" : "=r"(words[2]) : "f"(a));
  asm("cvt.rzi.u32.f32 %0, %1;" : "=r"(words[3]) : "f"(a));
  asm("cvt.rmi.s32.f32 %0, %1;" : "=r"(words[4]) : "f"(a));
  asm("cvt.rmi.u32.f32 %0, %1;" : "=r"(words[5]) : "f"(a));
  asm("cvt.rpi.s32.f32 %0, %1;" : "=r"(words[6]) : "f"(a));
  asm("cvt.rpi.u32.f32 %0, %1;" : "=r"(words[7]) : "f"(a));
  asm("cvt.rni.s32.f64 %0, %1;" : "=r"(words[8]) : "d"(x));
  asm("cvt.rni.u32.f64 %0, %1;" : "=r"(words[9]) : "d"(x));
  asm("cvt.rzi.s32.f64 %0, %1;" : "=r"(words[10]) : "d"(x));
  asm("cvt.rzi.u32.f64 %0, %1;" : "=r"(words[11]) : "d"(x));
  asm("cvt.rmi.s32.f64 %0, %1;" : "=r"(words[12]) : "d"(x));
  asm("cvt.rmi.u32.f64 %0, %1;" : "=r"(words[13]) : "d"(x));
  asm("cvt.rpi.s32.f64 %0, %1;" : "=r"(words[14]) : "d"(x));
  asm("cvt.rpi.u32.f64 %0, %1;" : "=r"(words[15]) : "d"(x));
  asm("cvt.rni.s64.f32 %0, %1;" : "=l"(longs[0]) : "f"(a));
  asm("cvt.rzi.s64.f32 %0, %1;" : "=l"(longs[1]) : "f"(a));
  asm("cvt.rzi.u64.f32 %0, %1;" : "=l"(longs[2]) : "f"(a));
  asm("cvt.rpi.u64.f32 %0, %1;" : "=l"(longs[3]) : "f"(a));
  asm("cvt.rmi.s64.f64 %0, %1;" : "=l"(longs[4]) : "d"(x));
  asm("cvt.rzi.s64.f64 %0, %1;" : "=l"(longs[5]) : "d"(x));
  asm("cvt.rzi.u64.f64 %0, %1;" : "=l"(longs[6]) : "d"(x));
  asm("cvt.rni.u64.f64 %0, %1;" : "=l"(longs[7]) : "d"(x));
  asm("cvt.rzi.s16.f32 %0, %1;" : "=h"(shorts[0]) : "f"(a));
  asm("cvt.rni.u16.f32 %0, %1;" : "=h"(shorts[1]) : "f"(a));
  asm("cvt.rzi.s8.f32 %0, %1;" : "=h"(shorts[2]) : "f"(a));
  asm("cvt.rzi.u8.f32 %0, %1;" : "=h"(shorts[3]) : "f"(a));
  asm("cvt.rzi.s16.f64 %0, %1;" : "=h"(shorts[4]) : "d"(x));
  asm("cvt.rzi.u16.f64 %0, %1;" : "=h"(shorts[5]) : "d"(x));
  asm("cvt.rpi.ftz.s32.f32 %0, %1;" : "=r"(words[16]) : "f"(a));
  asm("cvt.rmi.ftz.s32.f32 %0, %1;" : "=r"(words[17]) : "f"(a));
}
