// OpenCL C on top of CUDA: its macros, work-items, barriers and atomics. Included ahead of a .cl source.
#pragma once

#include <cfloat>

#include "warpwalk_opencl_functions.h"

#define __OPENCL_VERSION__ 120
#define __OPENCL_C_VERSION__ 120
#define CL_VERSION_1_0 100
#define CL_VERSION_1_1 110
#define CL_VERSION_1_2 120
#define __ENDIAN_LITTLE__ 1
#define cl_khr_fp64 1
#define cl_khr_int64_base_atomics 1

#define MAXFLOAT FLT_MAX
#define M_E_F ((float)M_E)
#define M_LOG2E_F ((float)M_LOG2E)
#define M_LOG10E_F ((float)M_LOG10E)
#define M_LN2_F ((float)M_LN2)
#define M_LN10_F ((float)M_LN10)
#define M_PI_F ((float)M_PI)
#define M_PI_2_F ((float)M_PI_2)
#define M_PI_4_F ((float)M_PI_4)
#define M_1_PI_F ((float)M_1_PI)
#define M_2_PI_F ((float)M_2_PI)
#define M_2_SQRTPI_F ((float)M_2_SQRTPI)
#define M_SQRT2_F ((float)M_SQRT2)
#define M_SQRT1_2_F ((float)M_SQRT1_2)

#define restrict __restrict__
// CUDA has no such attribute. with_required_sizes() unpacks this one from the PTX.
#define reqd_work_group_size(x, y, z) launch_bounds(1 << 30 | (z) << 22 | (y) << 11 | (x))
#define work_group_size_hint(...)
#define vec_type_hint(...)
// So that the error names the image's type.
#define read_only
#define write_only
#define read_write
#define __read_only
#define __write_only
#define __read_write

typedef unsigned cl_mem_fence_flags;
typedef long intptr_t;
typedef unsigned long uintptr_t;

// Macros, so that a constant axis leaves no branch in the trace.
#define __CL_AXIS(triple, axis, beyond) \
  ((size_t)((axis) == 0 ? ::triple.x : (axis) == 1 ? ::triple.y : (axis) == 2 ? ::triple.z : (beyond)))
#define get_local_id(axis) __CL_AXIS(threadIdx, axis, 0)
#define get_group_id(axis) __CL_AXIS(blockIdx, axis, 0)
#define get_local_size(axis) __CL_AXIS(blockDim, axis, 1)
#define get_num_groups(axis) __CL_AXIS(gridDim, axis, 1)
#define get_global_id(axis) (get_group_id(axis) * get_local_size(axis) + get_local_id(axis))
#define get_global_size(axis) (get_num_groups(axis) * get_local_size(axis))
#define get_global_offset(axis) ((size_t)0)
// For an axis that must be evaluated only once. The rewriter puts the name in brackets.
// clang-format off
#define __CL_QUERY(name) inline size_t (name)(uint axis) { return name(axis); }
__CL_QUERY(get_local_id) __CL_QUERY(get_group_id) __CL_QUERY(get_local_size) __CL_QUERY(get_num_groups)
__CL_QUERY(get_global_id) __CL_QUERY(get_global_size) __CL_QUERY(get_global_offset)
// clang-format on
#define get_local_linear_id() \
  ((get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0))
#define get_global_linear_id() \
  ((get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0))

    // The lowering knows these by name, and notes which memory each orders.
    extern "C" inline void __opencl_local_barrier() {
  __syncthreads();
}
extern "C" inline void __opencl_global_barrier() { __syncthreads(); }
extern "C" inline void __opencl_bare_barrier() { __syncthreads(); }
extern "C" inline void __opencl_local_fence() { asm volatile("membar.cta;" ::: "memory"); }
extern "C" inline void __opencl_global_fence() { asm volatile("membar.gl;" ::: "memory"); }

#define CLK_LOCAL_MEM_FENCE 1
#define CLK_GLOBAL_MEM_FENCE 2
#define __CL_BY_FLAGS(flags, both, local, global, neither) \
  (((flags) & 3) == 3               ? both                 \
   : (flags) & CLK_LOCAL_MEM_FENCE  ? local                \
   : (flags) & CLK_GLOBAL_MEM_FENCE ? global               \
                                    : neither)
#define barrier(flags)                                                                       \
  __CL_BY_FLAGS(flags, __syncthreads(), __opencl_local_barrier(), __opencl_global_barrier(), \
                __opencl_bare_barrier())
#define work_group_barrier barrier
#define mem_fence(flags) \
  __CL_BY_FLAGS(flags, __threadfence(), __opencl_local_fence(), __opencl_global_fence(), (void)0)
#define read_mem_fence mem_fence
#define write_mem_fence mem_fence
#define prefetch(pointer, count) ((void)(pointer), (void)(count))

namespace __opencl {

template <typename T>
Identity<T> target_of(const T*);
Identity<char> target_of(const void*);

// The element of a __local argument, and how many there are.
template <typename Pointer>
using Target = typename decltype(target_of(Pointer()))::type;
template <typename Pointer, size_t Least, size_t Bytes>
constexpr size_t length = Bytes / sizeof(Target<Pointer>) > Least ? Bytes / sizeof(Target<Pointer>) : Least;

// CUDA's printf gives the number of its arguments, and would print a vector wrongly.
template <Number... Arguments>
char printed(Arguments...);
__forceinline__ int succeeded(int, size_t) { return 0; }
#define printf(...) __opencl::succeeded(printf(__VA_ARGS__), sizeof(__opencl::printed(__VA_ARGS__)))

// C converts between pointers, and from an integer to an enum, where C++ needs a cast. Where the compiler
// has said so, `Implicit() = ` is put before the value.
template <typename From>
struct Convertible {
  From value;
  template <typename To>
    requires(is_pointer<From> && is_pointer<To>) || (Integer<From> && __is_enum(To))
  constexpr operator To() const {
    return (To)value;
  }
};
struct Implicit {
  template <typename From>
  constexpr Convertible<From> operator=(From value) const {
    return {value};
  }
};

// clang-format off
// The types that CUDA's atomics take for an OpenCL integer: with its sign, and as bits.
int signed_as(int);
uint signed_as(uint);
long long signed_as(long);
unsigned long long signed_as(ulong);
int bits_as(int);
uint bits_as(uint);
unsigned long long bits_as(long);
unsigned long long bits_as(ulong);

}  // namespace __opencl

#define __CL_ATOMIC(name, function, word, operand)                           \
  template <__opencl::Integer T>                                              \
  T atomic_##name(volatile T* cell, __opencl::Same<T> value) {            \
    using Word = decltype(__opencl::word(value));                            \
    return function((Word*)cell, (Word)(operand));                           \
  }
__CL_ATOMIC(add, atomicAdd, bits_as, value) __CL_ATOMIC(sub, atomicAdd, bits_as, 0 - (ulong)value)
__CL_ATOMIC(min, atomicMin, signed_as, value) __CL_ATOMIC(max, atomicMax, signed_as, value)
__CL_ATOMIC(and, atomicAnd, bits_as, value) __CL_ATOMIC(or, atomicOr, bits_as, value)
__CL_ATOMIC(xor, atomicXor, bits_as, value) __CL_ATOMIC(xchg, atomicExch, bits_as, value)
inline float atomic_xchg(volatile float* cell, float value) { return atomicExch((float*)cell, value); }
template <__opencl::Integer T> T atomic_inc(volatile T* cell) { return atomic_add(cell, 1); }
template <__opencl::Integer T> T atomic_dec(volatile T* cell) { return atomic_sub(cell, 1); }
template <__opencl::Integer T>
T atomic_cmpxchg(volatile T* cell, __opencl::Same<T> expected, __opencl::Same<T> value) {
  using Word = decltype(__opencl::bits_as(value));
  return atomicCAS((Word*)cell, (Word)expected, (Word)value);
}
#define atom_add atomic_add
#define atom_sub atomic_sub
#define atom_min atomic_min
#define atom_max atomic_max
#define atom_and atomic_and
#define atom_or atomic_or
#define atom_xor atomic_xor
#define atom_xchg atomic_xchg
#define atom_inc atomic_inc
#define atom_dec atomic_dec
#define atom_cmpxchg atomic_cmpxchg

// clang-format on

#define char2 __opencl::char2
#define char3 __opencl::char3
#define char4 __opencl::char4
#define uchar2 __opencl::uchar2
#define uchar3 __opencl::uchar3
#define uchar4 __opencl::uchar4
#define short2 __opencl::short2
#define short3 __opencl::short3
#define short4 __opencl::short4
#define ushort2 __opencl::ushort2
#define ushort3 __opencl::ushort3
#define ushort4 __opencl::ushort4
#define int2 __opencl::int2
#define int3 __opencl::int3
#define int4 __opencl::int4
#define uint2 __opencl::uint2
#define uint3 __opencl::uint3
#define uint4 __opencl::uint4
#define long2 __opencl::long2
#define long3 __opencl::long3
#define long4 __opencl::long4
#define ulong2 __opencl::ulong2
#define ulong3 __opencl::ulong3
#define ulong4 __opencl::ulong4
#define float2 __opencl::float2
#define float3 __opencl::float3
#define float4 __opencl::float4
#define double2 __opencl::double2
#define double3 __opencl::double3
#define double4 __opencl::double4
