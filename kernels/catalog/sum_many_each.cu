// Each thread sums many elements before the tree begins.
using T = NUMBER;  // The launch file defines it, and WIDTH.

__global__ void sum_many_each(const T* x, int n,
                              T* partial) {
  __shared__ T cell[WIDTH];
  const int t = threadIdx.x;
  const int step = gridDim.x * WIDTH;
  T mine = 0;
  for (int i = blockIdx.x * WIDTH + t; i < n; i += step)
    mine += x[i];
  cell[t] = mine;
  __syncthreads();

  for (int stride = WIDTH / 2; stride > 32; stride /= 2) {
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
