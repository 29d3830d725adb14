__global__ void block_sums(const int* x, int* sums, int n) {
  __shared__ int cell[64];
  int t = threadIdx.x;
  int i = blockIdx.x * 64 + t;
  cell[t] = i < n ? x[i] : 0;
  __syncthreads();
  for (int stride = 1; stride < 64; stride *= 2) {
    int k = 2 * stride * t;
    if (k < 64) cell[k] += cell[k + stride];
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = cell[0];
}
