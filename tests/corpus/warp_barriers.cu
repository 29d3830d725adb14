// A scan within each warp, through shared memory and __syncwarp.
// launch: --grid 1 --block 1 --arg x=random(1,7) --arg y=zeros(1)
// launch: --grid 2 --block 7 --arg x=random(14,7) --arg y=zeros(14)
// launch: --grid 1 --block 32 --arg x=random(32,7) --arg y=zeros(32)
// launch: --grid 1 --block 65 --arg x=random(65,7) --arg y=zeros(65)
// launch: --grid 1 --block 128 --arg x=random(128,7) --arg y=zeros(128)

#include "operands.cuh"

__global__ void warp_barriers(const int* x, int* y) {
  __shared__ int cells[128];
  const u32 t = threadIdx.x, mask = all_lanes();
  cells[t] = x[thread_in_grid()];
  for (u32 reach = 1; reach < lane_count(); reach *= 2) {
    __syncwarp(mask);
    const int before = t % 32 >= reach ? cells[t - reach] : 0;
    __syncwarp(mask);
    cells[t] += before;
  }
  y[thread_in_grid()] = cells[t];
}
