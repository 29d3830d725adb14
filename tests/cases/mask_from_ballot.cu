// The mask is taken before the branch.
// launch: --grid 1 --block 32 --arg x=iota(20) --arg y=uninit(20) --arg n=20
// expect: {"errors": []}
__global__ void less_first(const int* x, int* y, int n) {
  const int t = threadIdx.x;
  const unsigned mask = __ballot_sync(0xffffffff, t < n);
  if (t < n) y[t] = x[t] - __shfl_sync(mask, x[t], 0);
}
