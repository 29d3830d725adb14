// Tiles of a block reduce, and their leaders add.
// launch: --grid 2 --block 64 --arg x=iota(100) --arg n=100 --arg total=zeros(1)
// expect: {"errors": [], "buffers": {"total": [4950]}}
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;
__global__ void sum(const int* x, int n, int* total) {
  const auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  const int i = cg::this_grid().thread_rank();
  const auto part = cg::reduce(tile, i < n ? x[i] : 0, cg::plus<int>());
  if (tile.thread_rank() == 0) atomicAdd(total, part);
}
