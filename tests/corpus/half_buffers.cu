// Buffers of halves, summed by atomics.
// launch: --grid 2 --block 7 --arg x=random(14,3) --arg y=zeros(14) --arg total=zeros(1) --arg pair=zeros(1)
// launch: --grid 1 --block 65 --arg x=random(65,3) --arg y=zeros(65) --arg total=zeros(1) --arg pair=zeros(1)
// order-dependent

#include <cuda_fp16.h>

__global__ void half_buffers(const __half* x, __half* y, __half* total, __half2* pair) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] = x[i] * __float2half(0.1f) + __int2half_rn(i);
  atomicAdd(total, x[i]);
  atomicAdd(pair, __halves2half2(x[i], -x[i]));
}
