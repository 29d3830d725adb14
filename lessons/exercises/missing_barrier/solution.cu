__global__ void reverse(const int* x, int* y, int n) {
  __shared__ int cell[128];
  int t = threadIdx.x;
  cell[t] = x[t];
  __syncthreads();
  y[t] = cell[n - 1 - t];
}
