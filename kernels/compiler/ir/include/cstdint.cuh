// <cuda/std/cstdint>.
#pragma once

#define __SIZED(bits, Signed, Unsigned, Fast)                                                  \
  typedef Signed int##bits##_t, int_least##bits##_t;                                           \
  typedef Unsigned uint##bits##_t, uint_least##bits##_t;                                       \
  typedef signed Fast int_fast##bits##_t;                                                      \
  typedef unsigned Fast uint_fast##bits##_t;                                                   \
  namespace cuda::std { using ::int##bits##_t, ::uint##bits##_t; }
__SIZED(8, signed char, unsigned char, char) __SIZED(16, short, unsigned short, long)
__SIZED(32, int, unsigned, long) __SIZED(64, long long, unsigned long long, long long)
typedef long intptr_t, intmax_t;
typedef unsigned long uintptr_t, uintmax_t;
namespace cuda::std { using ::intptr_t, ::uintptr_t, ::size_t, ::ptrdiff_t; }

#define INT8_MIN SCHAR_MIN
#define INT8_MAX SCHAR_MAX
#define UINT8_MAX UCHAR_MAX
#define INT16_MIN SHRT_MIN
#define INT16_MAX SHRT_MAX
#define UINT16_MAX USHRT_MAX
#define INT32_MIN INT_MIN
#define INT32_MAX INT_MAX
#define UINT32_MAX UINT_MAX
#define INT64_MIN LLONG_MIN
#define INT64_MAX LLONG_MAX
#define UINT64_MAX ULLONG_MAX
#define SIZE_MAX ULONG_MAX
#define INT32_C(number) number
#define UINT32_C(number) number##U
#define INT64_C(number) number##LL
#define UINT64_C(number) number##ULL
