__global__ void block_sums(const int* x, int* sums, int n) {
  __shared__ int cell[32];
  int t = threadIdx.x;
  int i = blockIdx.x * 32 + t;
  if (i < n) cell[t] = x[i];
  __syncthreads();
  if (t == 0) {
    int sum = 0;
    for (int k = 0; k < 32; ++k) sum += cell[k];
    sums[blockIdx.x] = sum;
  }
}
