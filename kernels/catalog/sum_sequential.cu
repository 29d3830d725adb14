// Folds the upper half of the cells onto the lower half.
using T = NUMBER;  // The launch file defines it, and WIDTH.

__global__ void sum_sequential(const T* x, int n,
                               T* partial) {
  __shared__ T cell[WIDTH];
  const int t = threadIdx.x;
  const int i = blockIdx.x * blockDim.x + t;
  cell[t] = i < n ? x[i] : 0;
  __syncthreads();

  for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
    if (t < stride) cell[t] += cell[t + stride];
    __syncthreads();
  }
  if (t == 0) partial[blockIdx.x] = cell[0];
}
