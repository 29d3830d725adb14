// Counting barriers, and the functions of a warp. __syncthreads is clang's own.
#pragma once

// `text` takes the truth of `a` as p, and leaves its result in %0, or in q.
#define __OF_TRUTH(text, mask)                                                                        \
  unsigned r;                                                                                         \
  asm volatile("{ .reg .pred p, q; setp.ne.s32 p, %1, 0; " text " }" : "=r"(r) : "r"(a), "r"(mask) : "memory"); \
  return r;
#define __FROM_Q " selp.u32 %0, 1, 0, q;"
__device__ inline int __syncthreads_count(int a) { __OF_TRUTH("bar.red.popc.u32 %0, 0, p;", 0) }
__device__ inline int __syncthreads_and(int a) { __OF_TRUTH("bar.red.and.pred q, 0, p;" __FROM_Q, 0) }
__device__ inline int __syncthreads_or(int a) { __OF_TRUTH("bar.red.or.pred q, 0, p;" __FROM_Q, 0) }
__device__ inline unsigned __ballot_sync(unsigned mask, int a) { __OF_TRUTH("vote.sync.ballot.b32 %0, p, %2;", mask) }
__device__ inline int __all_sync(unsigned mask, int a) { __OF_TRUTH("vote.sync.all.pred q, p, %2;" __FROM_Q, mask) }
__device__ inline int __any_sync(unsigned mask, int a) { __OF_TRUTH("vote.sync.any.pred q, p, %2;" __FROM_Q, mask) }
__device__ inline int __uni_sync(unsigned mask, int a) { __OF_TRUTH("vote.sync.uni.pred q, p, %2;" __FROM_Q, mask) }

__device__ inline void __syncwarp(unsigned mask = 0xffffffff) { asm volatile("bar.warp.sync %0;" : : "r"(mask) : "memory"); }
__device__ inline unsigned __activemask() { unsigned r; asm volatile("activemask.b32 %0;" : "=r"(r)); return r; }

#define __SHUFFLE_32(mode) "shfl.sync." mode ".b32 %0, %1, %2, %3, %4;"
#define __SHUFFLE_64(mode)                                                                             \
  "{ .reg .b32 low, high; mov.b64 {low, high}, %1; shfl.sync." mode ".b32 high, high, %2, %3, %4;"     \
  " shfl.sync." mode ".b32 low, low, %2, %3, %4; mov.b64 %0, {low, high}; }"
#define __SHUFFLE(name, Item, text, last_lane)                                                         \
  __device__ inline Item name(unsigned mask, Item a, int lane, int width = 32) {                       \
    Item r;                                                                                            \
    asm volatile(text : "=r"(r) : "r"(a), "r"(lane), "r"((32 - width) << 8 | last_lane), "r"(mask));   \
    return r;                                                                                          \
  }
#define __WARP_FUNCTIONS(Item, bits)                                                                   \
  __SHUFFLE(__shfl_sync, Item, __SHUFFLE_##bits("idx"), 31) __SHUFFLE(__shfl_up_sync, Item, __SHUFFLE_##bits("up"), 0) \
  __SHUFFLE(__shfl_down_sync, Item, __SHUFFLE_##bits("down"), 31) __SHUFFLE(__shfl_xor_sync, Item, __SHUFFLE_##bits("bfly"), 31) \
  __device__ inline unsigned __match_any_sync(unsigned mask, Item a) {                                 \
    unsigned r; asm volatile("match.any.sync.b" #bits " %0, %1, %2;" : "=r"(r) : "r"(a), "r"(mask)); return r; \
  }                                                                                                    \
  __device__ inline unsigned __match_all_sync(unsigned mask, Item a, int* same) {                      \
    unsigned r;                                                                                        \
    asm volatile("{ .reg .pred p; match.all.sync.b" #bits " %0|p, %2, %3; selp.u32 %1, 1, 0, p; }"     \
                 : "=r"(r), "=r"(*same) : "r"(a), "r"(mask));                                          \
    return r;                                                                                          \
  }
__WARP_FUNCTIONS(int, 32) __WARP_FUNCTIONS(unsigned, 32) __WARP_FUNCTIONS(float, 32) __WARP_FUNCTIONS(double, 64)
__WARP_FUNCTIONS(long, 64) __WARP_FUNCTIONS(unsigned long, 64) __WARP_FUNCTIONS(__s64, 64) __WARP_FUNCTIONS(__u64, 64)

#define __REDUCTION(name, Item, type)                                                                  \
  __device__ inline Item __reduce_##name##_sync(unsigned mask, Item a) {                               \
    Item r; asm volatile("redux.sync." #name type " %0, %1, %2;" : "=r"(r) : "r"(a), "r"(mask)); return r; \
  }
__REDUCTION(add, int, ".s32") __REDUCTION(min, int, ".s32") __REDUCTION(max, int, ".s32")
__REDUCTION(add, unsigned, ".u32") __REDUCTION(min, unsigned, ".u32") __REDUCTION(max, unsigned, ".u32")
__REDUCTION(and, unsigned, ".b32") __REDUCTION(or, unsigned, ".b32") __REDUCTION(xor, unsigned, ".b32")
