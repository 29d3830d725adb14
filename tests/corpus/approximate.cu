// The special-function unit, on arguments for which its relative error is small.
// launch: --grid 3 --block 65 --arg floats=zeros(4485) --arg doubles=zeros(390)
// launch: --grid 1 --block 1 --arg floats=zeros(23) --arg doubles=zeros(2)
// approximate

#include "operands.cuh"

__global__ void approximate(float* floats, double* doubles) {
  const u32 i = thread_in_grid();
  floats += 23 * i;
  doubles += 2 * i;
  const float a = 0.3f + i / 256.0f, b = 2.5f + i * i;
  const double x = b;
  asm("sin.approx.f32 %0, %1;" : "=f"(floats[0]) : "f"(a));
  asm("cos.approx.f32 %0, %1;" : "=f"(floats[1]) : "f"(a));
  asm("ex2.approx.f32 %0, %1;" : "=f"(floats[2]) : "f"(a));
  asm("tanh.approx.f32 %0, %1;" : "=f"(floats[3]) : "f"(a));
  asm("lg2.approx.f32 %0, %1;" : "=f"(floats[4]) : "f"(b));
  asm("rcp.approx.f32 %0, %1;" : "=f"(floats[5]) : "f"(b));
  asm("rsqrt.approx.f32 %0, %1;" : "=f"(floats[6]) : "f"(b));
  asm("sqrt.approx.f32 %0, %1;" : "=f"(floats[7]) : "f"(b));
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(floats[8]) : "f"(a));
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(floats[9]) : "f"(a));
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(floats[10]) : "f"(a));
  asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(floats[11]) : "f"(a));
  asm("div.approx.f32 %0, %1, %2;" : "=f"(floats[12]) : "f"(a), "f"(b));
  asm("div.full.f32 %0, %1, %2;" : "=f"(floats[13]) : "f"(a), "f"(b));
  asm("rsqrt.approx.f64 %0, %1;" : "=d"(doubles[0]) : "d"(x));
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(doubles[1]) : "d"(x));
  floats[14] = __expf(a);
  floats[15] = __exp10f(a);
  floats[16] = __sinf(a);
  floats[17] = __cosf(a);
  floats[18] = __tanf(a);
  floats[19] = __logf(b);
  floats[20] = __log10f(b);
  floats[21] = __powf(b, a);
  floats[22] = __fdividef(b, a);
}
