// The last block's sum is made and never needed.
// expect: {"errors": [], "buffers": {"y": [0, 1, 3, 6, 10, 15, 21, 28, 36, 45, 55, 66]}}
__global__ void scan_blocks(const int* x, int* y, int* sums) {
  const int i = blockIdx.x * 4 + threadIdx.x;
  int v = x[i];
  for (int gap = 1; gap < 4; gap *= 2) {
    const int left = __shfl_up_sync(0xf, v, gap);
    if (threadIdx.x >= gap) v += left;
  }
  y[i] = v;
  if (threadIdx.x == 3) sums[blockIdx.x] = v;
}
__global__ void scan_sums(int* sums) {
  for (int k = 0, before = 0; k < 3; ++k) {
    const int own = sums[k];
    sums[k] = before;
    before += own;
  }
}
__global__ void add_sums(int* y, const int* sums) { y[blockIdx.x * 4 + threadIdx.x] += sums[blockIdx.x]; }
