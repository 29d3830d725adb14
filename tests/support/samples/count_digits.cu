// A histogram: the data picks the address, and atomics from a loop meet on it.
__global__ void count_digits(const int* x, int n, int* bins) {
  __shared__ int tally[10];
  if (threadIdx.x < 10) tally[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    atomicAdd(&tally[x[i] % 10], 1);
  }
  __syncthreads();
  if (threadIdx.x < 10) atomicAdd(&bins[threadIdx.x], tally[threadIdx.x]);
}
