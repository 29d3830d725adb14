// The last warp folds with no warp barrier. The sum often comes out right; the race is still there.
__global__ void fold(const int* x, int* total) {
  __shared__ int cell[64];
  const int t = threadIdx.x;
  cell[t] = x[t];
  __syncthreads();
  if (t < 32)
    for (int gap = 32; gap > 0; gap /= 2) cell[t] += cell[t + gap];
  if (t == 0) *total = cell[0];
}
