__global__ void block_sums(const int* x, int* sums, int n) {
  __shared__ int cell[64];
  int t = threadIdx.x;
  int i = blockIdx.x * 64 + t;
  cell[t] = i < n ? x[i] : 0;
  __syncthreads();
  for (int stride = 32; stride > 0; stride /= 2) {
    if (t < stride) cell[t] += cell[t + stride];
  }
  if (t == 0) sums[blockIdx.x] = cell[0];
}
