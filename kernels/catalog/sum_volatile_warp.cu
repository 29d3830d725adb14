// WRONG: nothing holds the last warp's lanes in step.
using T = NUMBER;  // The launch file defines it, and WIDTH.

__global__ void sum_volatile_warp(const T* x, int n,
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
  volatile T* last = cell;
  for (int stride = 32; stride > 0; stride /= 2)
    last[t] = last[t] + last[t + stride];
  if (t == 0) partial[blockIdx.x] = cell[0];
}
