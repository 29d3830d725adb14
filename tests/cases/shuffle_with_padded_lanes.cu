// They stay, and give zero.
// launch: --grid 1 --block 32 --arg x=ones(20) --arg n=20 --arg total=uninit(1)
// expect: {"errors": [], "buffers": {"total": [20]}}
__global__ void fold(const double* x, int n, double* total) {
  double v = threadIdx.x < n ? x[threadIdx.x] : 0;
  for (int gap = 16; gap > 0; gap /= 2) v += __shfl_down_sync(0xffffffff, v, gap);
  if (threadIdx.x == 0) *total = v;
}
