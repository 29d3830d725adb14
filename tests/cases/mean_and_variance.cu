// The mean goes into every term of the variance.
// launch: --grid 1 --block 32 --arg x=random(32) --arg mean=uninit(1) --arg variance=uninit(1)
// expect: {"errors": []}
__device__ float warp_sum(float v) {
  for (int gap = 16; gap > 0; gap /= 2) v += __shfl_xor_sync(0xffffffff, v, gap);
  return v;
}
__global__ void moments(const float* x, float* mean, float* variance) {
  const float v = x[threadIdx.x], m = warp_sum(v) / 32;
  const float spread = warp_sum((v - m) * (v - m)) / 32;
  if (threadIdx.x != 0) return;
  *mean = m;
  *variance = spread;
}
