// Threads past the data go round the barrier.
// launch: --grid 1 --block 8 --arg x=iota(6) --arg y=uninit(6) --arg n=6
// twin: barrier_outside_guard
// expect: {"errors": ["barrier-divergence"], "says": ["thread 6 skips it"]}
__global__ void reverse(const int* x, int* y, int n) {
  __shared__ int cell[8];
  const int t = threadIdx.x;
  if (t < n) {
    cell[t] = x[t];
    __syncthreads();
    y[t] = cell[n - 1 - t];
  }
}
