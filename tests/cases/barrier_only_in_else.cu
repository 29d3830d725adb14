// The same jumps as in return_after_work, but nobody returns.
// launch: --block 8 --arg y=uninit(8) --arg n=6
// expect: {"errors": ["barrier-divergence"]}
__global__ void fill(int* y, int n) {
  const int t = threadIdx.x;
  if (t >= n) { /* the rest return nothing */
    y[t] = 0;
  } else {
    y[t] = t;
    __syncthreads();
  }
}
