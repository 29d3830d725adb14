// Counting barriers, and each spelling of the plain one.
// launch: --grid 1 --block 1 --arg words=zeros(9)
// launch: --grid 2 --block 7 --arg words=zeros(126)
// launch: --grid 1 --block 32 --arg words=zeros(288)
// launch: --grid 1 --block 65 --arg words=zeros(585)
// launch: --grid 1 --block 128 --arg words=zeros(1152)
// launch: --grid 2 --block 5,3,3 --arg words=zeros(810)

#include "operands.cuh"

__global__ void barriers(u32* words) {
  const u32 i = thread_in_grid();
  words += 9 * i;
  __shared__ u32 cells[128];
  const u32 t = thread_in_block(), next = (t + 1) % threads_per_block();
  words[0] = __syncthreads_count(i % 3 == 0);
  words[1] = __syncthreads_count(i < 100);
  words[2] = __syncthreads_and(i % 3 == 0);
  words[3] = __syncthreads_and(i < 100);
  words[4] = __syncthreads_or(i % 3 == 0);
  words[5] = __syncthreads_or(i < 100);
  asm volatile("{ .reg .pred p; setp.lt.u32 p, %1, 5; barrier.red.popc.u32 %0, 0, !p; }"
               : "=r"(words[6])
               : "r"(t));
  cells[t] = i;
  asm volatile("bar.sync 0;" : : : "memory");
  words[7] = cells[next];
  asm volatile("barrier.sync 0;" : : : "memory");
  cells[t] = 3 * i;
  asm volatile("barrier.sync.aligned 0;" : : : "memory");
  words[8] = cells[next];
}
