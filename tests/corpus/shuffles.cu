// The four shuffles at several widths, with sources in and out of range.
// launch: --grid 1 --block 32 --arg words=zeros(704)
// launch: --grid 1 --block 128 --arg words=zeros(2816)
// launch: --grid 2 --block 8,4 --arg words=zeros(1408)

#include "operands.cuh"

__global__ void shuffles(u32* words) {
  const u32 i = thread_in_grid();
  words += 22 * i;
  const u32 value = scramble(i) >> 40, lane = thread_in_block() % 32;
  words[0] = __shfl_sync(~0u, value, 5);
  words[1] = __shfl_sync(~0u, value, lane * 7 + 3);
  words[2] = __shfl_sync(~0u, value, -1);
  words[3] = __shfl_sync(~0u, value, lane + 3, 1);
  words[4] = __shfl_sync(~0u, value, lane + 3, 4);
  words[5] = __shfl_sync(~0u, value, lane + 3, 16);
  words[6] = __shfl_up_sync(~0u, value, 1);
  words[7] = __shfl_up_sync(~0u, value, lane % 5);
  words[8] = __shfl_up_sync(~0u, value, 3, 8);
  words[9] = __shfl_up_sync(~0u, value, 31);
  words[10] = __shfl_down_sync(~0u, value, 1);
  words[11] = __shfl_down_sync(~0u, value, lane % 5);
  words[12] = __shfl_down_sync(~0u, value, 3, 8);
  words[13] = __shfl_down_sync(~0u, value, 31);
  words[14] = __shfl_xor_sync(~0u, value, 1);
  words[15] = __shfl_xor_sync(~0u, value, 21);
  words[16] = __shfl_xor_sync(~0u, value, 2, 4);
  words[17] = __shfl_xor_sync(~0u, value, 8, 8);
  asm volatile("{ .reg .pred p; shfl.sync.down.b32 %0|p, %2, 5, 0x101f, -1; selp.u32 %1, 1, 0, p; }"
               : "=r"(words[18]), "=r"(words[19])
               : "r"(value));
  asm volatile("{ .reg .pred p; shfl.sync.up.b32 %0|p, %2, 2, 0x1800, -1; selp.u32 %1, 1, 0, p; }"
               : "=r"(words[20]), "=r"(words[21])
               : "r"(value));
}
