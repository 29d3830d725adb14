// Lanes past the data return, and the rest add what they would have given.
// launch: --grid 1 --block 32 --arg x=ones(20) --arg n=20 --arg total=uninit(1)
// twin: shuffle_with_padded_lanes
// expect: {"errors": ["warp-mask"], "says": ["already exited"]}
__global__ void fold(const double* x, int n, double* total) {
  if (threadIdx.x >= n) return;
  double v = x[threadIdx.x];
  for (int gap = 16; gap > 0; gap /= 2) v += __shfl_down_sync(0xffffffff, v, gap);
  if (threadIdx.x == 0) *total = v;
}
