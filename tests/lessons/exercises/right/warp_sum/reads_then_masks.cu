__global__ void block_sums(const int* x, int* sums, int n) {
  int i = blockIdx.x * 32 + threadIdx.x;
  int v = x[i % n];
  if (i >= n) v = 0;
  for (int d = 1; d < 32; d *= 2) v += __shfl_down_sync(~0u, v, d);
  if (threadIdx.x == 0) sums[blockIdx.x] = v;
}
