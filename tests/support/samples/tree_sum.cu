// The classic tree. It loses elements unless the block's width is a power of two.
__global__ void tree_sum(const float* x, float* total) {
  extern __shared__ float cell[];
  const int t = threadIdx.x;
  cell[t] = x[blockIdx.x * blockDim.x + t];
  __syncthreads();
  for (int gap = blockDim.x / 2; gap > 0; gap /= 2) {
    if (t < gap) {
      cell[t] += cell[t + gap];
    }
    __syncthreads();
  }
  if (t == 0) total[blockIdx.x] = cell[0];
}
