// The float maths library.
// launch: --grid 1 --block 32 --arg floats=zeros(608)
// launch: --grid 2 --block 7 --arg floats=zeros(266)
// approximate

#include "operands.cuh"

__global__ void maths_float(float* floats) {
  const u32 i = thread_in_grid();
  floats += 19 * i;
  const float a = 0.11f + 0.37f * i, b = 2.5f - 0.21f * i;
  floats[0] = tanf(a);
  floats[1] = expf(a);
  floats[2] = exp2f(a);
  floats[3] = expm1f(a);
  floats[4] = logf(a);
  floats[5] = log2f(a);
  floats[6] = log1pf(a);
  floats[7] = erff(a);
  floats[8] = tanhf(a);
  floats[9] = atanf(a);
  floats[10] = cbrtf(a);
  floats[11] = rsqrtf(a);
  floats[12] = powf(a, b);
  floats[13] = atan2f(a, b);
  floats[14] = hypotf(a, b);
  floats[15] = asinf(a / 16);
  floats[16] = expf(a * 1e30f);
  floats[17] = logf(a * 1e30f);
  floats[18] = tanf(a * 1e9f);
}
