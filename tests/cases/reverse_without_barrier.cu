// Read-after-write in shared memory, between warps.
// launch: --grid 1 --block 64 --arg x=iota(64) --arg y=uninit(64)
// twin: reverse_with_barrier
// expect: {"errors": ["race"], "says": ["cell[", "done with line 7 before any goes on to line 8"]}
__global__ void reverse(const int* x, int* y) {
  __shared__ int cell[64];
  cell[threadIdx.x] = x[threadIdx.x];
  y[threadIdx.x] = cell[63 - threadIdx.x];
}
