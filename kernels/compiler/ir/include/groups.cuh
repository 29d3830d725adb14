// <cooperative_groups.h>, with its reductions and scans. A tile is at most a warp.
#pragma once

namespace cooperative_groups {

__device__ inline unsigned __rank_in_block() { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }
__device__ inline unsigned __block_threads() { return blockDim.x * blockDim.y * blockDim.z; }
__device__ inline unsigned __lanes_below() { unsigned r; asm("mov.u32 %0, %%lanemask_lt;" : "=r"(r)); return r; }
__device__ inline unsigned __tile_lanes(unsigned size) { return ~0u >> (32 - size) << (__rank_in_block() & 31 & -size); }

// Shuffles a value of any type, a word at a time.
template <typename Item, typename Shuffle>
__device__ Item __by_words(Item item, Shuffle shuffle) {
  if constexpr (__is_arithmetic(Item)) {
    return shuffle(item);
  } else {
    union { Item whole; unsigned words[(sizeof(Item) + 3) / 4]; } both = {.words = {}};
    __builtin_memcpy(&both, &item, sizeof item);
    for (unsigned& word : both.words) word = shuffle(word);
    return both.whole;
  }
}

// Some lanes of a warp or, if it has none, the whole block.
class thread_group {
 public:
  __device__ explicit thread_group(unsigned lanes) : __lanes(lanes) {}
  __device__ void sync() const { __lanes != 0 ? __syncwarp(__lanes) : __syncthreads(); }
  __device__ unsigned thread_rank() const { return __lanes != 0 ? __popc(__lanes & __lanes_below()) : __rank_in_block(); }
  __device__ unsigned size() const { return __lanes != 0 ? __popc(__lanes) : __block_threads(); }
  __device__ unsigned num_threads() const { return size(); }

  unsigned __lanes;
};

class thread_block : public thread_group {
 public:
  __device__ thread_block() : thread_group(0) {}
  static __device__ void sync() { __syncthreads(); }
  static __device__ unsigned thread_rank() { return __rank_in_block(); }
  static __device__ unsigned size() { return __block_threads(); }
  static __device__ unsigned num_threads() { return __block_threads(); }
  static __device__ dim3 group_index() { return {blockIdx.x, blockIdx.y, blockIdx.z}; }
  static __device__ dim3 thread_index() { return {threadIdx.x, threadIdx.y, threadIdx.z}; }
  static __device__ dim3 group_dim() { return {blockDim.x, blockDim.y, blockDim.z}; }
  static __device__ dim3 dim_threads() { return group_dim(); }
};

// The lowering refuses a function of this name, once the grid's workspace has been asked for.
__device__ inline void sync_grids() { __trap(); }

class grid_group {
 public:
  static __device__ void sync() { unsigned workspace; asm volatile("mov.u32 %0, %%envreg1;" : "=r"(workspace)); sync_grids(); }
  static __device__ __u64 block_rank() { return blockIdx.x + __u64(gridDim.x) * (blockIdx.y + gridDim.y * blockIdx.z); }
  static __device__ __u64 num_blocks() { return __u64(gridDim.x) * gridDim.y * gridDim.z; }
  static __device__ __u64 thread_rank() { return block_rank() * __block_threads() + __rank_in_block(); }
  static __device__ __u64 size() { return num_blocks() * __block_threads(); }
  static __device__ __u64 num_threads() { return size(); }
  static __device__ dim3 block_index() { return thread_block::group_index(); }
  static __device__ dim3 dim_blocks() { return {gridDim.x, gridDim.y, gridDim.z}; }
  static __device__ dim3 group_dim() { return dim_blocks(); }
};

class coalesced_group : public thread_group {
 public:
  using thread_group::thread_group;
  __device__ void sync() const { __syncwarp(__lanes); }
  __device__ int any(int truth) const { return __ballot_sync(__lanes, truth) != 0; }
  __device__ int all(int truth) const { return __ballot_sync(__lanes, truth) == __lanes; }
  __device__ unsigned ballot(int truth) const { return by_rank(__ballot_sync(__lanes, truth)); }
  template <typename Item> __device__ unsigned match_any(Item item) const { return by_rank(__match_any_sync(__lanes, item)); }
  template <typename Item> __device__ Item shfl(Item item, unsigned rank) const {
    const int lane = __fns(__lanes, 0, rank % size() + 1);
    return __by_words(item, [&](auto word) { return __shfl_sync(__lanes, word, lane); });
  }
  template <typename Item> __device__ Item shfl_up(Item item, unsigned by) const {
    return shfl(item, thread_rank() - (thread_rank() >= by ? by : 0));
  }
  template <typename Item> __device__ Item shfl_down(Item item, unsigned by) const {
    return shfl(item, thread_rank() + (thread_rank() + by < size() ? by : 0));
  }

 private:
  __device__ unsigned by_rank(unsigned chosen) const {
    unsigned packed = 0;
    for (unsigned rest = __lanes, rank = 0; rest != 0; rest &= rest - 1, ++rank) packed |= unsigned((chosen & rest & -rest) != 0) << rank;
    return packed;
  }
};

template <unsigned Size, typename Parent = void>
class thread_block_tile : public coalesced_group {
  static_assert(Size > 0 && Size <= 32 && (Size & (Size - 1)) == 0, "this compiler has only tiles of 1, 2, 4, 8, 16 or 32 threads");

 public:
  __device__ explicit thread_block_tile(unsigned parent_size) : coalesced_group(__tile_lanes(Size)), __parent_size(parent_size) {}
  template <typename Other>
  __device__ thread_block_tile(const thread_block_tile<Size, Other>& tile) : thread_block_tile(tile.__parent_size) {}
  static constexpr unsigned size() { return Size; }
  static constexpr unsigned num_threads() { return Size; }
  static __device__ unsigned thread_rank() { return __rank_in_block() & (Size - 1); }
  __device__ unsigned meta_group_rank() const { return __rank_in_block() % __parent_size / Size; }
  __device__ unsigned meta_group_size() const { return (__parent_size + Size - 1) / Size; }
  __device__ unsigned ballot(int truth) const { return __ballot_sync(__lanes, truth) >> (__ffs(__lanes) - 1); }
#define __TILE_SHUFFLE(name)                                                                     \
  template <typename Item> __device__ Item name(Item item, int lane) const {                     \
    return __by_words(item, [&](auto word) { return __##name##_sync(__lanes, word, lane, Size); }); \
  }
  __TILE_SHUFFLE(shfl) __TILE_SHUFFLE(shfl_up) __TILE_SHUFFLE(shfl_down) __TILE_SHUFFLE(shfl_xor)

  unsigned __parent_size;
};

__device__ inline thread_block this_thread_block() { return {}; }
__device__ inline grid_group this_grid() { return {}; }
__device__ inline coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }
__device__ inline thread_block_tile<1> this_thread() { return thread_block_tile<1>(1); }
template <unsigned Size, typename Parent>
__device__ thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  static_assert(!__is_same(Parent, coalesced_group), "a tile of fixed size is a part of a block or of a tile");
  return thread_block_tile<Size, Parent>(parent.size());
}
__device__ inline coalesced_group tiled_partition(const thread_group& parent, unsigned size) {
  if (parent.__lanes == 0) return coalesced_group(__tile_lanes(size));
  return coalesced_group(__match_any_sync(parent.__lanes, parent.thread_rank() / size));
}
__device__ inline coalesced_group labeled_partition(const coalesced_group& parent, int label) {
  return coalesced_group(__match_any_sync(parent.__lanes, label));
}
__device__ inline coalesced_group binary_partition(const coalesced_group& parent, bool side) { return labeled_partition(parent, side); }
template <typename Group> __device__ void sync(const Group& group) { group.sync(); }

#define __COMBINER(name, ...) \
  template <typename Item> struct name { __device__ Item operator()(Item a, Item b) const { return __VA_ARGS__; } };
__COMBINER(plus, a + b) __COMBINER(less, b < a ? b : a) __COMBINER(greater, a < b ? b : a)
__COMBINER(bit_and, a & b) __COMBINER(bit_or, a | b) __COMBINER(bit_xor, a ^ b)

template <typename Group, typename Item, typename Combine = plus<Item>>
__device__ Item inclusive_scan(const Group& group, Item item, Combine combine = {}) {
  for (unsigned by = 1; by < group.size(); by *= 2) {
    const Item before = group.shfl_up(item, by);
    if (group.thread_rank() >= by) item = combine(item, before);
  }
  return item;
}
template <typename Group, typename Item, typename Combine = plus<Item>>
__device__ Item exclusive_scan(const Group& group, Item item, Combine combine = {}) {
  const Item before = group.shfl_up(inclusive_scan(group, item, combine), 1);
  return group.thread_rank() == 0 ? Item{} : before;
}
template <typename Item, typename Combine>
__device__ Item reduce(const coalesced_group& group, Item item, Combine combine) {
  return group.shfl(inclusive_scan(group, item, combine), group.size() - 1);
}
template <unsigned Size, typename Parent, typename Item, typename Combine>
__device__ Item reduce(const thread_block_tile<Size, Parent>& tile, Item item, Combine combine) {
  for (unsigned by = Size / 2; by > 0; by /= 2) item = combine(item, tile.shfl_xor(item, by));
  return item;
}

}  // namespace cooperative_groups
