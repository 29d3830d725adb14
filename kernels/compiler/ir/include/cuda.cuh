// What NVRTC gives every source with no #include. The translator takes each operand of inline PTX at its own
// type, so these headers write "r" for all of them.
#pragma once

#define __CUDACC__ 1
#define __CUDACC_RTC__ 1
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
// clang puts any constant table in constant memory. The annotation tells those that the user put there.
#define __constant__ __attribute__((constant, annotate("constant")))
#define __managed__ __device__
#define __grid_constant__
#define __forceinline__ __inline__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define NULL __null

typedef unsigned long size_t;
typedef long ptrdiff_t;

// See extern_arrays.hpp.
template <auto& array> struct __warpwalk_extern {
  __attribute__((used)) static __device__ void describe() { [[maybe_unused]] auto* elements = array; }
};

// A function that is one instruction. clang unrolls no loop with inline PTX that may involve other threads.
#define __LONE_PTX(Result, ...) Result r; [[clang::noconvergent]] { asm(__VA_ARGS__); } return r;
#define __PTX_1(Result, name, A, text) \
  __device__ inline Result name(A a) { __LONE_PTX(Result, text " %0, %1;" : "=r"(r) : "r"(a)) }
#define __PTX_2(Result, name, A, B, text) \
  __device__ inline Result name(A a, B b) { __LONE_PTX(Result, text " %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b)) }
#define __PTX_3(Result, name, A, C, text)                                                    \
  __device__ inline Result name(A a, A b, C c) {                                             \
    __LONE_PTX(Result, text " %0, %1, %2, %3;" : "=r"(r) : "r"(a), "r"(b), "r"(c))           \
  }

#include "vectors.cuh"

// The translator knows these four by name.
extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;
constexpr int warpSize = 32;

extern "C" {
__device__ int printf(const char* format, ...);
__device__ void* malloc(size_t bytes);
__device__ void free(void* memory);
[[noreturn]] __device__ void __assertfail(const char* test, const char* file, unsigned line, const char* function);
}

__device__ inline void* memcpy(void* to, const void* from, size_t bytes) {
  for (size_t k = 0; k < bytes; ++k) static_cast<char*>(to)[k] = static_cast<const char*>(from)[k];
  return to;
}
__device__ inline void* memset(void* to, int byte, size_t bytes) {
  for (size_t k = 0; k < bytes; ++k) static_cast<char*>(to)[k] = byte;
  return to;
}

#pragma clang diagnostic ignored "-Winline-new-delete"
__device__ inline void* operator new(size_t bytes) { return malloc(bytes); }
__device__ inline void* operator new[](size_t bytes) { return malloc(bytes); }
__device__ inline void* operator new(size_t, void* place) noexcept { return place; }
__device__ inline void operator delete(void* memory) noexcept { free(memory); }
__device__ inline void operator delete[](void* memory) noexcept { free(memory); }

namespace std {
template <typename Item>
class initializer_list {
  const Item* first_ = nullptr;
  size_t size_ = 0;

 public:
  constexpr size_t size() const { return size_; }
  constexpr const Item* begin() const { return first_; }
  constexpr const Item* end() const { return first_ + size_; }
};
template <typename Item> constexpr __remove_reference_t(Item)&& move(Item&& item) {
  return static_cast<__remove_reference_t(Item)&&>(item);
}
template <typename Item> constexpr Item&& forward(__remove_reference_t(Item)& item) { return static_cast<Item&&>(item); }
}  // namespace std

#include "intrinsics.cuh"
#include "maths.cuh"
#include "atomics.cuh"
#include "warps.cuh"
#include "wide.cuh"
#include <warpwalk_prelude.cuh>

#undef offsetof
#define offsetof __builtin_offsetof
