__global__ void reverse(const int* x, int* y, int n) {
  __shared__ int cell[128];
  int t = threadIdx.x;
  __syncthreads();
  cell[t] = x[t];
  y[t] = cell[n - 1 - t];
}
