// CUB: a transposing load, a block scan and a store, on a ragged tile.
// launch: --grid 1 --block 32 -D WIDTH=32 --arg x=random(59,30) --arg y=zeros(59) --arg n=59
// launch: --grid 1 --block 128 -D WIDTH=128 --arg x=random(251,30) --arg y=zeros(251) --arg n=251

#include <cub/block/block_load.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>

__global__ void cub_scan(const int* x, int* y, int n) {
  using Load = cub::BlockLoad<int, WIDTH, 2, cub::BLOCK_LOAD_TRANSPOSE>;
  using Scan = cub::BlockScan<int, WIDTH>;
  __shared__ union {
    Load::TempStorage load;
    Scan::TempStorage scan;
  } space;
  int items[2];
  Load(space.load).Load(x, items, n, 0);
  __syncthreads();
  Scan(space.scan).ExclusiveSum(items, items);
  cub::StoreDirectBlocked(threadIdx.x, y, items, n);
}
