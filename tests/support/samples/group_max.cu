// Cooperative groups, whose maximum picks one of two references.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;

__global__ void group_max(const int* x, int* largest) {
  const cg::thread_block block = cg::this_thread_block();
  const auto tile = cg::tiled_partition<8>(block);
  const int best = cg::reduce(tile, x[block.thread_rank()], cg::greater<int>());
  block.sync();
  if (tile.thread_rank() == 0) atomicMax(largest, best);
}
