// Doubles through shuffles, with the first offset too small.
// launch: --grid 1 --block 32 --arg x=ones(32) --arg total=uninit(1)
// expect: {"errors": [], "others": ["lost-input"], "buffers": {"total": [16]}, "says": ["`x[16]` to `x[31]`"]}
__global__ void fold(const double* x, double* total) {
  double v = x[threadIdx.x];
  for (int gap = 8; gap > 0; gap /= 2) v += __shfl_down_sync(0xffffffff, v, gap);
  if (threadIdx.x == 0) *total = v;
}
