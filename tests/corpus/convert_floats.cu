// Between floats and doubles, and to whole numbers of the same type.
// launch: --grid 1 --block 128 --arg floats=zeros(1664) --arg doubles=zeros(896)
// launch: --grid 2 --block 7 --arg floats=zeros(182) --arg doubles=zeros(98)

#include "operands.cuh"

__global__ void convert_floats(float* floats, double* doubles) {
  const u32 i = thread_in_grid();
  floats += 13 * i;
  doubles += 7 * i;
  const double x = operand_to_round(i);
  const float a = x;
  asm("cvt.rn.f32.f64 %0, %1;" : "=f"(floats[0]) : "d"(x));
  asm("cvt.rz.f32.f64 %0, %1;" : "=f"(floats[1]) : "d"(x));
  asm("cvt.rm.f32.f64 %0, %1;" : "=f"(floats[2]) : "d"(x));
  asm("cvt.rp.f32.f64 %0, %1;" : "=f"(floats[3]) : "d"(x));
  asm("cvt.rn.ftz.f32.f64 %0, %1;" : "=f"(floats[4]) : "d"(x));
  asm("cvt.rn.sat.f32.f64 %0, %1;" : "=f"(floats[5]) : "d"(x));
  asm("cvt.f64.f32 %0, %1;" : "=d"(doubles[0]) : "f"(a));
  asm("cvt.ftz.f64.f32 %0, %1;" : "=d"(doubles[1]) : "f"(a));
  asm("cvt.rni.f32.f32 %0, %1;" : "=f"(floats[6]) : "f"(a));
  asm("cvt.rzi.f32.f32 %0, %1;" : "=f"(floats[7]) : "f"(a));
  asm("cvt.rmi.f32.f32 %0, %1;" : "=f"(floats[8]) : "f"(a));
  asm("cvt.rpi.f32.f32 %0, %1;" : "=f"(floats[9]) : "f"(a));
  asm("cvt.rpi.ftz.f32.f32 %0, %1;" : "=f"(floats[10]) : "f"(a));
  asm("cvt.sat.f32.f32 %0, %1;" : "=f"(floats[11]) : "f"(a));
  asm("cvt.ftz.f32.f32 %0, %1;" : "=f"(floats[12]) : "f"(a));
  asm("cvt.rni.f64.f64 %0, %1;" : "=d"(doubles[2]) : "d"(x));
  asm("cvt.rzi.f64.f64 %0, %1;" : "=d"(doubles[3]) : "d"(x));
  asm("cvt.rmi.f64.f64 %0, %1;" : "=d"(doubles[4]) : "d"(x));
  asm("cvt.rpi.f64.f64 %0, %1;" : "=d"(doubles[5]) : "d"(x));
  asm("cvt.sat.f64.f64 %0, %1;" : "=d"(doubles[6]) : "d"(x));
}
