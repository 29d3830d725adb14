// The classic volatile last warp is a race.
// launch: --grid 1 --block 64 --arg x=ones(64) --arg total=uninit(1)
// twin: last_warp_with_warp_barriers
// expect: {"errors": ["race"], "says": ["volatile orders nothing", "__syncwarp()"]}
__global__ void fold(const int* x, int* total) {
  __shared__ volatile int cell[64];
  const int t = threadIdx.x;
  cell[t] = x[t];
  __syncthreads();
  if (t < 32) {
    cell[t] += cell[t + 32];
    cell[t] += cell[t + 16];
    cell[t] += cell[t + 8];
    cell[t] += cell[t + 4];
    cell[t] += cell[t + 2];
    cell[t] += cell[t + 1];
  }
  if (t == 0) *total = cell[0];
}
