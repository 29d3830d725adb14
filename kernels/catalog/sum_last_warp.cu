// The last rounds need only one warp, so the others leave.
using T = NUMBER;  // The launch file defines it, and WIDTH.

__global__ void sum_last_warp(const T* x, int n,
                              T* partial) {
  __shared__ T cell[WIDTH];
  const int t = threadIdx.x;
  const int i = 2 * blockIdx.x * blockDim.x + t;
  const int j = i + blockDim.x;
  cell[t] = (i < n ? x[i] : 0) + (j < n ? x[j] : 0);
  __syncthreads();

  for (int stride = blockDim.x / 2; stride > 32; stride /= 2) {
    if (t < stride) cell[t] += cell[t + stride];
    __syncthreads();
  }
  if (t >= 32) return;
  for (int stride = 32; stride > 0; stride /= 2) {
    if (t < stride) cell[t] += cell[t + stride];
    __syncwarp();
  }
  if (t == 0) partial[blockIdx.x] = cell[0];
}
