// Lanes 16 to 19 call with a mask of the first 16.
// launch: --grid 1 --block 32 --arg x=iota(20) --arg y=uninit(20) --arg n=20
// twin: mask_from_ballot
// expect: {"errors": ["warp-mask"], "says": ["lane 16"]}
__global__ void less_first(const int* x, int* y, int n) {
  const int t = threadIdx.x;
  const unsigned mask = 0xffff;
  if (t < n) y[t] = x[t] - __shfl_sync(mask, x[t], 0);
}
