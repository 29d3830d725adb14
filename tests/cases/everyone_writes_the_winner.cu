// Write-after-write in shared memory.
// launch: --grid 1 --block 8 --arg x=iota(8) --arg winner=uninit(1)
// twin: one_writes_the_winner
// expect: {"errors": ["race"], "says": ["write-after-write", "only one thread"]}
__global__ void pick(const int* x, int* winner) {
  __shared__ int best;
  if (x[threadIdx.x] > 3) best = threadIdx.x;
  __syncthreads();
  if (threadIdx.x == 0) *winner = best;
}
