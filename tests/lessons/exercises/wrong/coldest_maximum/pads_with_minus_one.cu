#include <climits>

__global__ void warmest(const int* x, int* highs, int n) {
  __shared__ int cell[64];
  int t = threadIdx.x;
  int i = blockIdx.x * 64 + t;
  cell[t] = i < n ? x[i] : -1;
  __syncthreads();
  for (int stride = 32; stride > 0; stride /= 2) {
    if (t < stride) cell[t] = max(cell[t], cell[t + stride]);
    __syncthreads();
  }
  if (t == 0) highs[blockIdx.x] = cell[0];
}
