// Double sines and cosines, with arguments large enough for the slow reduction.
// launch: --grid 1 --block 32 --arg doubles=zeros(128)
// launch: --grid 2 --block 7 --arg doubles=zeros(56)

#include "operands.cuh"

__global__ void maths_trig_double(double* doubles) {
  const u32 i = thread_in_grid();
  doubles += 4 * i;
  const double x = (i % 2 ? -0.7 : 0.9) * (i + 1) * (1ull << i % 8 * 7);
  doubles[0] = sin(x);
  doubles[1] = cos(x);
  sincos(x * 1e200, &doubles[2], &doubles[3]);
}
