// None is.
// launch: --grid 1 --block 4 --arg x=[1,4,9,16] --arg y=uninit(4)
// expect: {"errors": [], "buffers": {"y": [1, 2, 3, 4]}}
#include <cassert>
__global__ void root(const float* x, float* y) {
  const float v = x[threadIdx.x];
  assert(v >= 0);
  y[threadIdx.x] = sqrtf(v);
}
