__global__ void count_high(const int* x, int* count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int high = __syncthreads_count(i < n && x[i] > 50);
  if (threadIdx.x == 0 && high > 0) atomicAdd(count, high);
}
