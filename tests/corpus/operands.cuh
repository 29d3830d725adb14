// Hard operands, one set for each thread. In the first threads, operands 0 and 1 meet every pair of edge cases
// (144 pairs of integers, 196 of floats); later threads get scrambled bits.
#pragma once

using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long long;
using i64 = long long;

__device__ inline u32 thread_in_block() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

__device__ inline u32 threads_per_block() { return blockDim.x * blockDim.y * blockDim.z; }

__device__ inline u32 thread_in_grid() {
  return thread_in_block() +
         threads_per_block() * (blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z));
}

// How many lanes this thread's warp has, and their mask.
__device__ inline u32 lane_count() { return min(32u, threads_per_block() - thread_in_block() / 32 * 32); }
__device__ inline u32 all_lanes() { return 0xffffffffu >> (32 - lane_count()); }

__device__ inline u64 scramble(u64 seed) {
  const u64 product = (seed + 1) * 0x9e3779b97f4a7c15;
  return (product ^ product >> 29) * 0xbf58476d1ce4e5b9;
}

__device__ inline u32 edge_index(u32 i, u32 which, u32 count) {
  return (which == 0 ? i : which == 1 ? i / count : 5 * i + i / count) % count;
}

__device__ inline u16 operand16(u32 i, u32 which) {
  static const u16 edges[] = {0xfffb, 0, 1, 2, 15, 16, 0x80, 0xff, 0x7fff, 0x8000, 0x8001, 0xffff};
  return i < 144 ? edges[edge_index(i, which, 12)] : scramble(3 * i + which) >> 48;
}

__device__ inline u32 operand32(u32 i, u32 which) {
  static const u32 edges[] = {0xfffffffb, 0,        1,      7,          31,         32,
                              33,         0x800080, 0xffff, 0x7fffffff, 0x80000000, 0xffffffff};
  return i < 144 ? edges[edge_index(i, which, 12)] : scramble(3 * i + which) >> 32;
}

__device__ inline u64 operand64(u32 i, u32 which) {
  static const u64 edges[] = {
      ~4ull, 0, 1, 7, 63, 64, 0xffffffff, 1ull << 32, (1ull << 53) + 1, ~0ull >> 1, 1ull << 63, ~0ull};
  return i < 144 ? edges[edge_index(i, which, 12)] : scramble(3 * i + which);
}

// In each table: -2.5, both zeros, 1, the number after 1, half of that step, 3, the least denormal, the greatest
// denormal (negative), the least normal, the greatest number, both infinities and NaN.
__device__ inline u16 operand_half(u32 i, u32 which) {
  static const u16 edges[] = {0xc100, 0,      0x8000, 0x3c00, 0x3c01, 0x1000, 0x4200,
                              1,      0x83ff, 0x0400, 0x7bff, 0x7c00, 0xfc00, 0x7fff};
  return i < 196 ? edges[edge_index(i, which, 14)] : (scramble(3 * i + which) >> 48 & 0x9fff) + 0x3000;
}

__device__ inline float operand_float(u32 i, u32 which) {
  static const u32 edges[] = {0xc0200000, 0,          0x80000000, 0x3f800000, 0x3f800001,
                              0x33800000, 0x40400000, 1,          0x807fffff, 0x00800000,
                              0x7f7fffff, 0x7f800000, 0xff800000, 0x7fffffff};
  return __uint_as_float(i < 196 ? edges[edge_index(i, which, 14)]
                                 : (scramble(3 * i + which) >> 32 & 0x87ffffff) + 0x3c000000);
}

__device__ inline double operand_double(u32 i, u32 which) {
  static const u64 edges[] = {0xc004ull << 48,      0,
                              1ull << 63,           0x3ffull << 52,
                              (0x3ffull << 52) + 1, 0x3caull << 52,
                              0x4008ull << 48,      1,
                              0x800fffffffffffff,   1ull << 52,
                              0x7fefffffffffffff,   0x7ffull << 52,
                              0xfffull << 52,       0xfff8ull << 48};
  return __longlong_as_double(i < 196 ? edges[edge_index(i, which, 14)]
                                      : (scramble(3 * i + which) & 0x80ffffffffffffff) + (0x3f8ull << 52));
}

// For conversions: 32 numbers at or beside a tie or the end of a type's range, the same negated, then the rest.
__device__ inline double operand_to_round(u32 i) {
  static const double edges[] = {
      0.25,      0.5,          0.75,     1.5,          2.5,       127.5,  128.5,   255.5,          256,
      2049,      2051,         32767.5,  32768.5,      65519,     65520,  65535.5, 8388607.5,      16777217,
      16777219,  2147483647.5, 0x1p31,   4294967295.5, 0x1p32,    0x1p63, 0x1p64,  0x1.ffffffp127, 0x1p-25,
      0x1.8p-24, 0x1.ffep-15,  0x1p-150, 0x1.8p-149,   0x1.8p-127};
  return i < 64 ? edges[i % 32] * (i < 32 ? 1 : -1) : operand_double(i < 78 ? i - 64 : i + 196, 0);
}
