// To and from halves, in every rounding.
// launch: --grid 1 --block 128 --arg shorts=zeros(2304) --arg words=zeros(512) --arg longs=zeros(128) --arg floats=zeros(128) --arg doubles=zeros(128)
// launch: --grid 1 --block 32 --arg shorts=zeros(576) --arg words=zeros(128) --arg longs=zeros(32) --arg floats=zeros(32) --arg doubles=zeros(32)

#include <cuda_fp16.h>

#include "operands.cuh"

__global__ void convert_halves(u16* shorts, u32* words, u64* longs, float* floats, double* doubles) {
  const u32 i = thread_in_grid();
  shorts += 18 * i;
  words += 4 * i;
  longs += i;
  floats += i;
  doubles += i;
  const double x = operand_to_round(i);
  const float a = x;
  const int whole = x;
  const u16 h = i < 64 ? __half_as_ushort(__double2half(x)) : operand_half(i < 78 ? i - 64 : i + 196, 0);
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(shorts[0]) : "f"(a));
  asm("cvt.rz.f16.f32 %0, %1;" : "=h"(shorts[1]) : "f"(a));
  asm("cvt.rm.f16.f32 %0, %1;" : "=h"(shorts[2]) : "f"(a));
  asm("cvt.rp.f16.f32 %0, %1;" : "=h"(shorts[3]) : "f"(a));
  asm("cvt.rn.sat.f16.f32 %0, %1;" : "=h"(shorts[4]) : "f"(a));
  asm("cvt.rn.ftz.f16.f32 %0, %1;" : "=h"(shorts[5]) : "f"(a));
  asm("cvt.rn.f16.f64 %0, %1;" : "=h"(shorts[6]) : "d"(x));
  asm("cvt.rz.f16.f64 %0, %1;" : "=h"(shorts[7]) : "d"(x));
  asm("cvt.rn.f16.s32 %0, %1;" : "=h"(shorts[8]) : "r"(whole));
  asm("cvt.rz.f16.s32 %0, %1;" : "=h"(shorts[9]) : "r"(whole));
  asm("cvt.rm.f16.s32 %0, %1;" : "=h"(shorts[10]) : "r"(whole));
  asm("cvt.rp.f16.s32 %0, %1;" : "=h"(shorts[11]) : "r"(whole));
  asm("cvt.rn.f16.u32 %0, %1;" : "=h"(shorts[12]) : "r"(whole));
  asm("cvt.f32.f16 %0, %1;" : "=f"(floats[0]) : "h"(h));
  asm("cvt.f64.f16 %0, %1;" : "=d"(doubles[0]) : "h"(h));
  asm("cvt.rni.s32.f16 %0, %1;" : "=r"(words[0]) : "h"(h));
  asm("cvt.rzi.s32.f16 %0, %1;" : "=r"(words[1]) : "h"(h));
  asm("cvt.rmi.s32.f16 %0, %1;" : "=r"(words[2]) : "h"(h));
  asm("cvt.rpi.u32.f16 %0, %1;" : "=r"(words[3]) : "h"(h));
  asm("cvt.rzi.s16.f16 %0, %1;" : "=h"(shorts[13]) : "h"(h));
  asm("cvt.rzi.s64.f16 %0, %1;" : "=l"(longs[0]) : "h"(h));
  asm("cvt.rni.f16.f16 %0, %1;" : "=h"(shorts[14]) : "h"(h));
  asm("cvt.rzi.f16.f16 %0, %1;" : "=h"(shorts[15]) : "h"(h));
  asm("cvt.rmi.f16.f16 %0, %1;" : "=h"(shorts[16]) : "h"(h));
  asm("cvt.rpi.f16.f16 %0, %1;" : "=h"(shorts[17]) : "h"(h));
}
