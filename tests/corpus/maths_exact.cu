// Maths functions whose results are exact.
// launch: --grid 1 --block 128 --arg words=zeros(256) --arg floats=zeros(1152) --arg doubles=zeros(768)
// launch: --grid 2 --block 7 --arg words=zeros(28) --arg floats=zeros(126) --arg doubles=zeros(84)

#include "operands.cuh"

__global__ void maths_exact(u32* words, float* floats, double* doubles) {
  const u32 i = thread_in_grid();
  words += 2 * i;
  floats += 9 * i;
  doubles += 6 * i;
  const double x = operand_to_round(i);
  const float a = x;
  floats[0] = roundf(a);
  floats[1] = rintf(a);
  floats[2] = floorf(a);
  floats[3] = ceilf(a);
  floats[4] = truncf(a);
  doubles[0] = round(x);
  doubles[1] = nearbyint(x);
  doubles[2] = floor(x);
  doubles[3] = ceil(x);
  doubles[4] = trunc(x);
  floats[5] = ldexpf(a, static_cast<int>(i) % 40 - 20);
  doubles[5] = ldexp(x, static_cast<int>(i) * 17 - 1100);
  floats[6] = nextafterf(a, 0);
  floats[7] = fdimf(a, 1);
  int exponent = 0;
  floats[8] = frexpf(a, &exponent);
  words[0] = exponent;
  words[1] = isnan(a) + 2 * isinf(x) + 4 * isfinite(a);
}
