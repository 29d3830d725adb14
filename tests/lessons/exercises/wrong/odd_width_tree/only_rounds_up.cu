__global__ void sum(const int* x, int* total, int n) {
  __shared__ int cell[128];
  int t = threadIdx.x;
  cell[t] = x[t];
  __syncthreads();
  for (int left = n; left > 1;) {
    int half = (left + 1) / 2;
    if (t < half) cell[t] += cell[t + half];
    __syncthreads();
    left = half;
  }
  if (t == 0) *total = cell[0];
}
