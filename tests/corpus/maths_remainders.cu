// Floating remainders.
// launch: --grid 1 --block 32 --arg floats=zeros(64) --arg doubles=zeros(64)
// launch: --grid 2 --block 7 --arg floats=zeros(28) --arg doubles=zeros(28)
// approximate

#include "operands.cuh"

__global__ void maths_remainders(float* floats, double* doubles) {
  const u32 i = thread_in_grid();
  floats += 2 * i;
  doubles += 2 * i;
  const float a = 1.3f + 1000.7f * i * i;
  const double x = -1.3 - 1e9 * i;
  floats[0] = fmodf(a, 7.25f);
  floats[1] = remainderf(a, 7.25f);
  doubles[0] = fmod(x, 0.3);
  doubles[1] = remainder(x, 0.3);
}
