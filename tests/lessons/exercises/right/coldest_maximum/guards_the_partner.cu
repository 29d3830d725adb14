__global__ void warmest(const int* x, int* highs, int n) {
  __shared__ int cell[64];
  int t = threadIdx.x, i = blockIdx.x * 64 + t;
  if (i < n) cell[t] = x[i];
  __syncthreads();
  for (int s = 32; s > 0; s /= 2) {
    if (t < s && i + s < n && cell[t + s] > cell[t]) cell[t] = cell[t + s];
    __syncthreads();
  }
  if (t == 0) highs[blockIdx.x] = cell[0];
}
