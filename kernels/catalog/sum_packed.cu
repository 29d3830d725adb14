// The same additions, made by the first threads of the block.
using T = NUMBER;  // The launch file defines it, and WIDTH.

__global__ void sum_packed(const T* x, int n, T* partial) {
  __shared__ T cell[WIDTH];
  const int t = threadIdx.x;
  const int i = blockIdx.x * blockDim.x + t;
  cell[t] = i < n ? x[i] : 0;
  __syncthreads();

  for (int stride = 1; stride < blockDim.x; stride *= 2) {
    const int k = 2 * stride * t;
    if (k < blockDim.x) cell[k] += cell[k + stride];
    __syncthreads();
  }
  if (t == 0) partial[blockIdx.x] = cell[0];
}
