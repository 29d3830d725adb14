// Parts of a warp shuffle and vote among themselves, on both sides of a branch.
// launch: --grid 1 --block 32 --arg words=zeros(224)
// launch: --grid 1 --block 128 --arg words=zeros(896)
// launch: --grid 2 --block 8,4 --arg words=zeros(448)

#include "operands.cuh"

__global__ void partial_masks(u32* words) {
  const u32 i = thread_in_grid();
  words += 7 * i;
  const u32 lane = thread_in_block() % 32;
  if (lane % 2 == 0) {
    words[0] = __shfl_xor_sync(0x55555555, i, 2);
    words[1] = __ballot_sync(0x55555555, i % 3 == 0);
  } else {
    words[2] = __shfl_down_sync(0xaaaaaaaa, i, 4);
    words[3] = __all_sync(0xaaaaaaaa, lane % 2);
  }
  const u32 quarter = 0xffu << lane / 8 * 8;
  words[4] = __shfl_sync(quarter, i, 7, 8);
  words[5] = __ballot_sync(quarter, i % 5 < 2);
  const u32 chosen = __ballot_sync(~0u, scramble(i) >> 63);
  if (chosen >> lane & 1) words[6] = __shfl_sync(chosen, i, __ffs(chosen) - 1);
}
