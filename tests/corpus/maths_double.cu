// The double maths library.
// launch: --grid 1 --block 32 --arg doubles=zeros(480)
// launch: --grid 2 --block 7 --arg doubles=zeros(210)
// approximate

#include "operands.cuh"

__global__ void maths_double(double* doubles) {
  const u32 i = thread_in_grid();
  doubles += 15 * i;
  const double x = 0.11 + 0.37 * i, y = 2.5 - 0.21 * i;
  doubles[0] = tan(x);
  doubles[1] = exp(x);
  doubles[2] = log(x);
  doubles[3] = log10(x);
  doubles[4] = erf(x);
  doubles[5] = tanh(x);
  doubles[6] = cbrt(x);
  doubles[7] = rsqrt(x);
  doubles[8] = pow(x, y);
  doubles[9] = atan2(x, y);
  doubles[10] = hypot(x, y);
  doubles[11] = acos(x / 16);
  doubles[12] = exp(x * 1e100);
  doubles[13] = log(x * 1e100);
  doubles[14] = tan(x * 1e100);
}
