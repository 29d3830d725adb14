// Float sines and cosines, with arguments large enough for the slow reduction.
// launch: --grid 1 --block 32 --arg floats=zeros(160)
// launch: --grid 2 --block 7 --arg floats=zeros(70)

#include "operands.cuh"

__global__ void maths_trig_float(float* floats) {
  const u32 i = thread_in_grid();
  floats += 5 * i;
  const float a = (i % 2 ? -0.7f : 0.9f) * (i + 1) * (1ull << i % 8 * 7);
  floats[0] = sinf(a);
  floats[1] = cosf(a);
  floats[2] = sinpif(a);
  sincosf(a * 1e15f, &floats[3], &floats[4]);
}
