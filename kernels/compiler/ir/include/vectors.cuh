// float4 and its kin, and dim3.
#pragma once

#define __VECTORS(name, Item)                                                                                  \
  struct name##1 { Item x; };                                                                                  \
  struct alignas(2 * sizeof(Item)) name##2 { Item x, y; };                                                     \
  struct name##3 { Item x, y, z; };                                                                            \
  struct alignas(sizeof(Item) < 8 ? 4 * sizeof(Item) : 16) name##4 { Item x, y, z, w; };                       \
  __host__ __device__ inline name##1 make_##name##1(Item x) { return {x}; }                                    \
  __host__ __device__ inline name##2 make_##name##2(Item x, Item y) { return {x, y}; }                         \
  __host__ __device__ inline name##3 make_##name##3(Item x, Item y, Item z) { return {x, y, z}; }              \
  __host__ __device__ inline name##4 make_##name##4(Item x, Item y, Item z, Item w) { return {x, y, z, w}; }
__VECTORS(char, signed char) __VECTORS(uchar, unsigned char) __VECTORS(short, short) __VECTORS(ushort, unsigned short)
__VECTORS(int, int) __VECTORS(uint, unsigned) __VECTORS(long, long) __VECTORS(ulong, unsigned long)
__VECTORS(longlong, long long) __VECTORS(ulonglong, unsigned long long) __VECTORS(float, float) __VECTORS(double, double)

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1) : x(width), y(height), z(depth) {}
  constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};
