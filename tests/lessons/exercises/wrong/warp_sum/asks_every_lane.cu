__global__ void block_sums(const int* x, int* sums, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int v = i < n ? x[i] : 0;
  int sum = 0;
  for (int k = 0; k < 32; ++k)
    sum += __shfl_sync(0xffffffff, v, k);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}
