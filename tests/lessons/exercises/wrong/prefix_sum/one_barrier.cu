__global__ void scan(const int* x, int* y, int n) {
  __shared__ int cell[128];
  int t = threadIdx.x;
  cell[t] = x[t];
  __syncthreads();
  for (int d = 1; d < n; d *= 2) {
    int left = t >= d ? cell[t - d] : 0;
    cell[t] += left;
    __syncthreads();
  }
  y[t] = cell[t];
}
