// The one-instruction warp reductions of compute capability 8.0.
// launch: --grid 1 --block 1 --arg words=zeros(10)
// launch: --grid 2 --block 7 --arg words=zeros(140)
// launch: --grid 1 --block 32 --arg words=zeros(320)
// launch: --grid 1 --block 65 --arg words=zeros(650)
// launch: --grid 1 --block 128 --arg words=zeros(1280)

#include "operands.cuh"

__global__ void warp_reductions(u32* words) {
  const u32 i = thread_in_grid();
  words += 10 * i;
  const u32 mask = all_lanes(), value = scramble(i) >> 32;
  words[0] = __reduce_add_sync(mask, value);
  words[1] = __reduce_add_sync(mask, static_cast<int>(value));
  words[2] = __reduce_min_sync(mask, value);
  words[3] = __reduce_min_sync(mask, static_cast<int>(value));
  words[4] = __reduce_max_sync(mask, value);
  words[5] = __reduce_max_sync(mask, static_cast<int>(value));
  words[6] = __reduce_and_sync(mask, value | 0x0ff0ff00);
  words[7] = __reduce_or_sync(mask, value & 0x0ff000f0);
  words[8] = __reduce_xor_sync(mask, value);
  if (thread_in_block() % 2 == 0) words[9] = __reduce_add_sync(mask & 0x55555555, i);
}
