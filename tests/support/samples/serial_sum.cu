// Thread 0 adds everything up, one value after another.
__global__ void serial_sum(const int* x, int* total) {
  __shared__ int cell[8];
  cell[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  if (threadIdx.x != 0) return;
  int sum = 0;
  for (int k = 0; k < 8; ++k) {
    sum += cell[k];
  }
  *total = sum;
}
