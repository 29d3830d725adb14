// A library folds each warp.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;
using T = NUMBER;  // The launch file defines it.

__global__ void sum_groups(const T* x, int n, T* partial) {
  __shared__ T of_warp[32];
  const auto block = cg::this_thread_block();
  const auto warp = cg::tiled_partition<32>(block);
  const int t = threadIdx.x;
  const int step = gridDim.x * blockDim.x;
  T mine = 0;
  for (int i = blockIdx.x * blockDim.x + t; i < n; i += step)
    mine += x[i];

  mine = cg::reduce(warp, mine, cg::plus<T>());
  if (t % 32 == 0) of_warp[t / 32] = mine;
  block.sync();
  if (t >= 32) return;
  mine = t < blockDim.x / 32 ? of_warp[t] : 0;
  mine = cg::reduce(warp, mine, cg::plus<T>());
  if (t == 0) partial[blockIdx.x] = mine;
}
