// The second stage halves a warp count of three, so the third warp never reaches the total: 64, not 96.
__global__ void two_stage(const int* x, int* total) {
  __shared__ int per_warp[3];
  int v = x[threadIdx.x];
  for (int gap = 16; gap > 0; gap /= 2) v += __shfl_down_sync(0xffffffffu, v, gap);
  if (threadIdx.x % 32 == 0) per_warp[threadIdx.x / 32] = v;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  v = threadIdx.x < 3 ? per_warp[threadIdx.x] : 0;
  for (int gap = 3 / 2; gap > 0; gap /= 2) v += __shfl_down_sync(0xffffffffu, v, gap);
  if (threadIdx.x == 0) *total = v;
}
