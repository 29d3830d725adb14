// Shuffles of floats, doubles and 64-bit integers, in warps that may be short.
// launch: --grid 1 --block 1 --arg longs=zeros(2) --arg floats=zeros(1) --arg doubles=zeros(2)
// launch: --grid 2 --block 7 --arg longs=zeros(28) --arg floats=zeros(14) --arg doubles=zeros(28)
// launch: --grid 1 --block 32 --arg longs=zeros(64) --arg floats=zeros(32) --arg doubles=zeros(64)
// launch: --grid 1 --block 65 --arg longs=zeros(130) --arg floats=zeros(65) --arg doubles=zeros(130)

#include "operands.cuh"

__global__ void shuffle_types(u64* longs, float* floats, double* doubles) {
  const u32 i = thread_in_grid();
  longs += 2 * i;
  floats += i;
  doubles += 2 * i;
  const u32 mask = all_lanes(), next = (thread_in_block() % 32 + 1) % lane_count();
  floats[0] = __shfl_sync(mask, i * 0.3f, next);
  doubles[0] = __shfl_sync(mask, i / 7.0, next);
  longs[0] = __shfl_sync(mask, scramble(i), next);
  doubles[1] = __shfl_up_sync(mask, i / 3.0, 2);
  longs[1] = __shfl_up_sync(mask, -static_cast<i64>(i), 1);
}
