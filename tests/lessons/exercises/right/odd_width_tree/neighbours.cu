__global__ void sum(const int* x, int* total, int n) {
  __shared__ int cell[128];
  int t = threadIdx.x;
  cell[t] = x[t];
  for (int s = 1; s < n; s *= 2) {
    __syncthreads();
    if (t % (2 * s) == 0 && t + s < n) cell[t] += cell[t + s];
  }
  if (t == 0) *total = cell[0];
}
