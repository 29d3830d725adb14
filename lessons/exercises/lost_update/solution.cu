__global__ void count_high(const int* x, int* count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && x[i] > 50) atomicAdd(count, 1);
}
