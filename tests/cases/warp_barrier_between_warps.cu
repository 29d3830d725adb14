// __syncwarp() does not hold the other warp.
// launch: --grid 1 --block 64 --arg y=uninit(64)
// twin: warp_barrier_within_a_warp
// expect: {"errors": ["race"], "says": ["__syncthreads()"]}
__global__ void swap(int* y) {
  __shared__ int cell[64];
  cell[threadIdx.x] = threadIdx.x;
  __syncwarp();
  y[threadIdx.x] = cell[threadIdx.x ^ 32];
}
