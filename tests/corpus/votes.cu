// Votes and matches, in warps that may be short.
// launch: --grid 1 --block 1 --arg words=zeros(16)
// launch: --grid 2 --block 7 --arg words=zeros(224)
// launch: --grid 1 --block 32 --arg words=zeros(512)
// launch: --grid 1 --block 65 --arg words=zeros(1040)
// launch: --grid 1 --block 128 --arg words=zeros(2048)

#include "operands.cuh"

__global__ void votes(u32* words) {
  const u32 i = thread_in_grid();
  words += 16 * i;
  const u32 mask = all_lanes();
  words[0] = __ballot_sync(mask, i % 3 == 0);
  words[1] = __ballot_sync(mask, i < 40);
  words[2] = __any_sync(mask, i % 3 == 0);
  words[3] = __any_sync(mask, i < 40);
  words[4] = __all_sync(mask, i % 3 == 0);
  words[5] = __all_sync(mask, i < 40);
  words[6] = __uni_sync(mask, i % 3 == 0);
  words[7] = __uni_sync(mask, i < 40);
  asm volatile("{ .reg .pred p; setp.lt.u32 p, %1, 5; vote.sync.ballot.b32 %0, !p, %2; }"
               : "=r"(words[8])
               : "r"(i), "r"(mask));
  words[9] = __match_any_sync(mask, i % 5);
  words[10] = __match_any_sync(mask, static_cast<u64>(i % 3) << 40);
  words[11] = __match_any_sync(mask, i / 4 * 0.5f);
  int same = 0;
  words[12] = __match_all_sync(mask, i / 48, &same);
  words[13] = same;
  words[14] = __match_all_sync(mask, static_cast<u64>(i / 40) << 33, &same);
  words[15] = same;
}
