// Legal, so only a warning.
// launch: --grid 1 --block 8 --arg x=iota(6) --arg y=uninit(6) --arg n=6
// twin: return_after_barrier
// expect: {"errors": [], "others": ["early-exit"], "buffers": {"y": [5, 4, 3, 2, 1, 0]}, "says": ["Thread 6 returns"]}
__global__ void reverse(const int* x, int* y, int n) {
  __shared__ int cell[8];
  const int t = threadIdx.x;
  if (t >= n) return;
  cell[t] = x[t];
  __syncthreads();
  y[t] = cell[n - 1 - t];
}
