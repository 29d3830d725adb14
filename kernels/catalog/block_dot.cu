// Each block sums its products as a tree, then adds its sum to
// the total. The block's width must be a power of two.
__global__ void block_dot(const float* a, const float* b,
                          int n, float* total) {
  extern __shared__ float cell[];
  const int t = threadIdx.x;
  const int i = blockIdx.x * blockDim.x + t;
  cell[t] = i < n ? a[i] * b[i] : 0;
  __syncthreads();

  for (int stride = blockDim.x / 2;
       stride > 0; stride /= 2) {
    if (t < stride)
      cell[t] += cell[t + stride];
    __syncthreads();
  }

  if (t == 0) atomicAdd(total, cell[0]);
}
