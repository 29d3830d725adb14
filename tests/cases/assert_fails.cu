// One element is negative.
// launch: --grid 1 --block 4 --arg x=[1,4,-9,16] --arg y=uninit(4)
// twin: assert_holds
// expect: {"errors": ["assert"], "says": ["Thread 2 fails `assert(v >= 0)`"]}
#include <cassert>
__global__ void root(const float* x, float* y) {
  const float v = x[threadIdx.x];
  assert(v >= 0);
  y[threadIdx.x] = sqrtf(v);
}
