// Integers to floats and doubles, in every rounding.
// launch: --grid 1 --block 65 --arg floats=zeros(1365) --arg doubles=zeros(650)
// launch: --grid 1 --block 1 --arg floats=zeros(21) --arg doubles=zeros(10)

#include "operands.cuh"

__global__ void convert_from_integers(float* floats, double* doubles) {
  const u32 i = thread_in_grid();
  floats += 21 * i;
  doubles += 10 * i;
  const u32 a = i % 4 == 3 ? 0x1000001 + i / 2 : operand32(i < 16 ? i - i / 4 : i + 144, 0);
  const u64 x = i % 4 == 3 ? (1ull << 53) + 1 + i / 2 : operand64(i < 16 ? i - i / 4 : i + 144, 0);
  const u16 m = a;
  asm("cvt.rn.f32.s32 %0, %1;" : "=f"(floats[0]) : "r"(a));
  asm("cvt.rn.f32.u32 %0, %1;" : "=f"(floats[1]) : "r"(a));
  asm("cvt.rz.f32.s32 %0, %1;" : "=f"(floats[2]) : "r"(a));
  asm("cvt.rz.f32.u32 %0, %1;" : "=f"(floats[3]) : "r"(a));
  asm("cvt.rm.f32.s32 %0, %1;" : "=f"(floats[4]) : "r"(a));
  asm("cvt.rm.f32.u32 %0, %1;" : "=f"(floats[5]) : "r"(a));
  asm("cvt.rp.f32.s32 %0, %1;" : "=f"(floats[6]) : "r"(a));
  asm("cvt.rp.f32.u32 %0, %1;" : "=f"(floats[7]) : "r"(a));
  asm("cvt.rn.f32.s64 %0, %1;" : "=f"(floats[8]) : "l"(x));
  asm("cvt.rn.f32.u64 %0, %1;" : "=f"(floats[9]) : "l"(x));
  asm("cvt.rz.f32.s64 %0, %1;" : "=f"(floats[10]) : "l"(x));
  asm("cvt.rz.f32.u64 %0, %1;" : "=f"(floats[11]) : "l"(x));
  asm("cvt.rm.f32.s64 %0, %1;" : "=f"(floats[12]) : "l"(x));
  asm("cvt.rm.f32.u64 %0, %1;" : "=f"(floats[13]) : "l"(x));
  asm("cvt.rp.f32.s64 %0, %1;" : "=f"(floats[14]) : "l"(x));
  asm("cvt.rp.f32.u64 %0, %1;" : "=f"(floats[15]) : "l"(x));
  asm("cvt.rn.f64.s64 %0, %1;" : "=d"(doubles[0]) : "l"(x));
  asm("cvt.rn.f64.u64 %0, %1;" : "=d"(doubles[1]) : "l"(x));
  asm("cvt.rz.f64.s64 %0, %1;" : "=d"(doubles[2]) : "l"(x));
  asm("cvt.rz.f64.u64 %0, %1;" : "=d"(doubles[3]) : "l"(x));
  asm("cvt.rm.f64.s64 %0, %1;" : "=d"(doubles[4]) : "l"(x));
  asm("cvt.rm.f64.u64 %0, %1;" : "=d"(doubles[5]) : "l"(x));
  asm("cvt.rp.f64.s64 %0, %1;" : "=d"(doubles[6]) : "l"(x));
  asm("cvt.rp.f64.u64 %0, %1;" : "=d"(doubles[7]) : "l"(x));
  asm("cvt.rn.f64.s32 %0, %1;" : "=d"(doubles[8]) : "r"(a));
  asm("cvt.rn.f64.u32 %0, %1;" : "=d"(doubles[9]) : "r"(a));
  asm("cvt.rn.f32.s16 %0, %1;" : "=f"(floats[16]) : "h"(m));
  asm("cvt.rn.f32.u16 %0, %1;" : "=f"(floats[17]) : "h"(m));
  asm("cvt.rn.f32.s8 %0, %1;" : "=f"(floats[18]) : "h"(m));
  asm("cvt.rn.f32.u8 %0, %1;" : "=f"(floats[19]) : "h"(m));
  asm("cvt.rn.sat.f32.s32 %0, %1;" : "=f"(floats[20]) : "r"(a));
}
