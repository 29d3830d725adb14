// <cub/block/block_reduce.cuh>. Whichever algorithm is asked for, each warp shuffles and thread 0 joins the warps.
#pragma once

#include <cooperative_groups.h>

namespace cub {

enum BlockReduceAlgorithm { BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY, BLOCK_REDUCE_RAKING, BLOCK_REDUCE_WARP_REDUCTIONS };

template <typename Item, int Width, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int Height = 1, int Depth = 1>
class BlockReduce {
  static constexpr int threads = Width * Height * Depth;

 public:
  struct TempStorage { Item of_warps[(threads + 31) / 32]; };

  __device__ explicit BlockReduce(TempStorage& storage) : storage_(storage) {}

  template <typename Combine>
  __device__ Item Reduce(Item item, Combine combine, int valid = threads) {
    const int rank = cooperative_groups::__rank_in_block(), lane = rank % 32;
    const unsigned lanes = ~0u >> max(rank - lane + 32 - threads, 0);
    for (int by = 1; by < 32; by *= 2) {
      const bool has_next = lane + by < 32 && rank + by < min(valid, threads);
      const Item next = cooperative_groups::__by_words(item, [&](auto word) { return __shfl_down_sync(lanes, word, has_next ? by : 0); });
      if (has_next) item = combine(item, next);
    }
    if (lane == 0) storage_.of_warps[rank / 32] = item;
    __syncthreads();
    for (int warp = 1; rank == 0 && 32 * warp < min(valid, threads); ++warp) item = combine(item, storage_.of_warps[warp]);
    return item;
  }
  __device__ Item Sum(Item item, int valid = threads) { return Reduce(item, cooperative_groups::plus<Item>(), valid); }

 private:
  TempStorage& storage_;
};

}  // namespace cub
