// Cooperative groups: block and tile synchronisation, shuffles, votes, reduce and scan.
// launch: --grid 1 --block 32 --arg x=random(32,24) --arg y=zeros(224)
// launch: --grid 2 --block 8,8 --arg x=random(128,24) --arg y=zeros(896)

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

__global__ void group_tiles(const int* x, int* y) {
  __shared__ int cells[64];
  const cg::thread_block block = cg::this_thread_block();
  const auto warp = cg::tiled_partition<32>(block);
  const auto eight = cg::tiled_partition<8>(warp);
  const int i = block.group_index().x * block.size() + block.thread_rank();
  cells[block.thread_rank()] = x[i];
  block.sync();
  const int value = cells[block.size() - 1 - block.thread_rank()];
  cg::sync(block);
  y += 7 * i;
  y[0] = cg::reduce(warp, value, cg::plus<int>());
  y[1] = cg::reduce(eight, value * 1.5f, cg::greater<float>());
  y[2] = cg::inclusive_scan(eight, value);
  eight.sync();
  y[3] = eight.shfl_down(value, 3);
  y[4] = eight.ballot(value > 4);
  y[5] = warp.any(value == 9);
  y[6] = 100 * eight.meta_group_rank() + eight.thread_rank();
}
