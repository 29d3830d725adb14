// Adds neighbours, then pairs of pairs, and so on.
using T = NUMBER;  // The launch file defines it, and WIDTH.

__global__ void sum_modulo(const T* x, int n, T* partial) {
  __shared__ T cell[WIDTH];
  const int t = threadIdx.x;
  const int i = blockIdx.x * blockDim.x + t;
  cell[t] = i < n ? x[i] : 0;
  __syncthreads();

  for (int stride = 1; stride < blockDim.x; stride *= 2) {
    if (t % (2 * stride) == 0) cell[t] += cell[t + stride];
    __syncthreads();
  }
  if (t == 0) partial[blockIdx.x] = cell[0];
}
