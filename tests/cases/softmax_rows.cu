// Two reductions, and then a map.
// launch: --grid 2 --block 32 --arg x=fractions(40) --arg y=uninit(40) --arg n=20
// expect: {"errors": []}
__global__ void softmax(const float* x, float* y, int n) {
  const int t = threadIdx.x, i = blockIdx.x * n + t;
  const float v = t < n ? x[i] : -1e30f;
  float top = v;
  for (int gap = 16; gap > 0; gap /= 2) top = fmaxf(top, __shfl_xor_sync(0xffffffff, top, gap));
  float sum = expf(v - top);
  for (int gap = 16; gap > 0; gap /= 2) sum += __shfl_xor_sync(0xffffffff, sum, gap);
  if (t < n) y[i] = expf(v - top) / sum;
}
