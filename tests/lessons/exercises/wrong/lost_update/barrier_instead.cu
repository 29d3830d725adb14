__global__ void count_high(const int* x, int* count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  __syncthreads();
  if (i < n && x[i] > 50) *count += 1;
}
