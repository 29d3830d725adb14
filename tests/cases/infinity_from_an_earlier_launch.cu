// The first launch overflows, and the second turns that into a NaN.
// twin: softmax_shifted
// expect: {"errors": [], "others": ["not-finite"], "says": ["Thread 1 of block 1 computes an infinity", "`x[3]` = 100", "It reaches `p[3]`"]}
__global__ void exponentiate(const float* x, float* powers, float* total) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  powers[i] = expf(x[i]);
  atomicAdd(total, powers[i]);
}
__global__ void divide(const float* powers, const float* total, float* p) {
  p[threadIdx.x] = powers[threadIdx.x] / *total;
}
