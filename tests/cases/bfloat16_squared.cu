// bfloat16 and its pairs hold numbers, not bit patterns.
// launch: --block 2 --arg x=[1,2.5] --arg pairs=[1,-2,0.5,3] --arg scale=0.5 --arg y=uninit(2)
// expect: {"errors": [], "buffers": {"x": [1, 2.5], "pairs": [-2, 1, 3, 0.5], "y": [0.5, 3.125]}}
#include <cuda_bf16.h>

__global__ void square(const __nv_bfloat16* x, __nv_bfloat162* pairs, __nv_bfloat16 scale, __nv_bfloat16* y) {
  float value = __bfloat162float(x[threadIdx.x]);
  y[threadIdx.x] = __float2bfloat16(value * value * __bfloat162float(scale));
  __nv_bfloat162 pair = pairs[threadIdx.x];
  pairs[threadIdx.x] = __nv_bfloat162(pair.y, pair.x);
}
