// The mask names lanes that go round the call.
// launch: --grid 1 --block 32 --arg x=iota(20) --arg y=uninit(20) --arg n=20
// twin: mask_from_ballot
// expect: {"errors": ["warp-mask"], "says": ["lanes 20 to 31"]}
__global__ void less_first(const int* x, int* y, int n) {
  const int t = threadIdx.x;
  const unsigned mask = 0xffffffff;
  if (t < n) y[t] = x[t] - __shfl_sync(mask, x[t], 0);
}
