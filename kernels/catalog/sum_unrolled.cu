// With a constant width, the compiler unrolls both loops.
using T = NUMBER;  // The launch file defines it, and WIDTH.

__global__ void sum_unrolled(const T* x, int n,
                             T* partial) {
  __shared__ T cell[WIDTH];
  const int t = threadIdx.x;
  const int i = 2 * blockIdx.x * WIDTH + t;
  const int j = i + WIDTH;
  cell[t] = (i < n ? x[i] : 0) + (j < n ? x[j] : 0);
  __syncthreads();

#pragma unroll
  for (int stride = WIDTH / 2; stride > 32; stride /= 2) {
    if (t < stride) cell[t] += cell[t + stride];
    __syncthreads();
  }
  if (t >= 32) return;
#pragma unroll
  for (int stride = 32; stride > 0; stride /= 2) {
    if (t < stride) cell[t] += cell[t + stride];
    __syncwarp();
  }
  if (t == 0) partial[blockIdx.x] = cell[0];
}
