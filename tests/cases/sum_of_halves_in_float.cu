// A float has digits enough.
// launch: --block 1 --arg n=2200 --arg x=ones(2200) --arg total=uninit(1)
// expect: {"errors": [], "buffers": {"total": [2200]}}
#include <cuda_fp16.h>
__global__ void add_up(const __half* x, float* total, int n) {
  float sum = 0.0f;
  for (int i = 0; i < n; ++i) sum += __half2float(x[i]);
  *total = sum;
}
