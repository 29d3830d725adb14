// Each warp folds in registers; the first folds their sums.
using T = NUMBER;  // The launch file defines it.

__device__ T warp_sum(T mine) {
  for (int stride = 16; stride > 0; stride /= 2)
    mine += __shfl_down_sync(0xffffffff, mine, stride);
  return mine;
}

__global__ void sum_shuffle(const T* x, int n,
                            T* partial) {
  __shared__ T of_warp[32];
  const int t = threadIdx.x;
  const int step = gridDim.x * blockDim.x;
  T mine = 0;
  for (int i = blockIdx.x * blockDim.x + t; i < n; i += step)
    mine += x[i];

  mine = warp_sum(mine);
  if (t % 32 == 0) of_warp[t / 32] = mine;
  __syncthreads();
  if (t >= 32) return;
  mine = warp_sum(t < blockDim.x / 32 ? of_warp[t] : 0);
  if (t == 0) partial[blockIdx.x] = mine;
}
