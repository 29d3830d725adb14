// OpenCL C's vectors, and its operators where they differ from C++'s.
#pragma once

typedef unsigned char uchar;

// OpenCL takes a shift's count modulo the width. `a << b` is rewritten as `a << __opencl_wrap << b`, which
// needs no knowledge of where the operands end, and which #if reads as a shift by 0 first.
enum __opencl_Wrap { __opencl_wrap };

namespace __opencl {

template <typename T>
struct Identity {
  using type = T;
};

// A parameter that takes the type of another.
template <typename T>
using Same = typename Identity<T>::type;

template <typename V>
concept Vector = __is_class(V) && V::__size > 1;
template <typename T>
concept Number = !Vector<T>;
template <typename T>
concept Integer = Number<T> && requires(T value) { value % 2; };

// clang-format off
template <typename T> constexpr bool is_pointer = false;
template <typename T> constexpr bool is_pointer<T*> = true;
template <typename T> constexpr bool is_signed = T(-1) < T(0);
template <typename T> constexpr int width = 8 * sizeof(T);

template <int Size> struct Integers;
template <> struct Integers<1> { using Signed = char; using Unsigned = uchar; };
template <> struct Integers<2> { using Signed = short; using Unsigned = ushort; };
template <> struct Integers<4> { using Signed = int; using Unsigned = uint; };
template <> struct Integers<8> { using Signed = long; using Unsigned = ulong; };
template <> struct Integers<16> { using Signed = __int128; using Unsigned = unsigned __int128; };
template <typename T> using Signed = typename Integers<sizeof(T)>::Signed;
template <typename T> using Unsigned = typename Integers<sizeof(T)>::Unsigned;

// The type that C gives an integer: a comparison is an int.
template <typename T> struct InC : Identity<T> {};
template <> struct InC<bool> : Identity<int> {};
template <typename T> using Plain = typename InC<T>::type;

// Twice as wide, with the same sign.
template <typename T> struct Widened : Identity<typename Integers<2 * sizeof(T)>::Unsigned> {};
template <typename T> requires is_signed<T> struct Widened<T> : Identity<typename Integers<2 * sizeof(T)>::Signed> {};
template <typename T> using Wide = typename Widened<T>::type;

template <typename T> constexpr T highest = Unsigned<T>(-1) >> is_signed<T>;
template <typename T> constexpr T lowest = is_signed<T> ? T(~highest<T>) : T(0);
// clang-format on

// CUDA's own vectors take no arithmetic, and those of three have no padding.
#define __CL_VECTORS(T)                                                \
  struct alignas(2 * sizeof(T)) T##2 {                                 \
    enum { __size = 2 };                                               \
    T x, y;                                                            \
    T##2() = default;                                                  \
    constexpr T##2(T all) : x(all), y(all) {}                          \
    constexpr T##2(T a, T b) : x(a), y(b) {}                           \
  };                                                                   \
  struct alignas(4 * sizeof(T)) T##3 {                                 \
    enum { __size = 3 };                                               \
    T x, y, z;                                                         \
    T##3() = default;                                                  \
    constexpr T##3(T all) : x(all), y(all), z(all) {}                  \
    constexpr T##3(T a, T b, T c) : x(a), y(b), z(c) {}                \
    constexpr T##3(T##2 a, T b) : x(a.x), y(a.y), z(b) {}              \
  };                                                                   \
  struct alignas(4 * sizeof(T)) T##4 {                                 \
    enum { __size = 4 };                                               \
    T x, y, z, w;                                                      \
    T##4() = default;                                                  \
    constexpr T##4(T all) : x(all), y(all), z(all), w(all) {}          \
    constexpr T##4(T a, T b, T c, T d) : x(a), y(b), z(c), w(d) {}     \
    constexpr T##4(T##2 a, T b, T c) : x(a.x), y(a.y), z(b), w(c) {}   \
    constexpr T##4(T##2 a, T##2 b) : x(a.x), y(a.y), z(b.x), w(b.y) {} \
    constexpr T##4(T##3 a, T b) : x(a.x), y(a.y), z(a.z), w(b) {}      \
  };                                                                   \
  T##2 vector_of(T*, char (*)[2]);                                     \
  T##3 vector_of(T*, char (*)[3]);                                     \
  T##4 vector_of(T*, char (*)[4]);

#define __CL_FOR_SCALARS(DO) \
  DO(char) DO(uchar) DO(short) DO(ushort) DO(int) DO(uint) DO(long) DO(ulong) DO(float) DO(double)
__CL_FOR_SCALARS(__CL_VECTORS)

template <typename T, int Size>
using VectorOf = decltype(vector_of((T*)nullptr, (char (*)[Size]) nullptr));

// Returns a V whose member m is PART(f, m).
#define __CL_EACH(V, PART, f)                                 \
  if constexpr (V::__size == 2) {                             \
    return V(PART(f, x), PART(f, y));                         \
  } else if constexpr (V::__size == 3) {                      \
    return V(PART(f, x), PART(f, y), PART(f, z));             \
  } else {                                                    \
    return V(PART(f, x), PART(f, y), PART(f, z), PART(f, w)); \
  }
#define __CL_OF_ONE(f, m) f(a.m)
#define __CL_OF_TWO(f, m) f(a.m, b.m)
#define __CL_OF_THREE(f, m) f(a.m, b.m, c.m)
#define __CL_INFIX(sign, m) (a.m sign b.m)
#define __CL_SHIFTED(sign, m) (a.m sign(b.m & (width<decltype(a.m)> - 1)))
#define __CL_TRUTH(sign, m) (-(a.m sign b.m))

// What comparing vectors gives: -1 for true.
template <Vector V>
using Truths = VectorOf<Signed<decltype(V::x)>, V::__size>;

// clang-format off
#define __CL_OPERATOR(sign, Result, PART)                                                  \
  template <Vector V> Result operator sign(V a, V b) { __CL_EACH(Result, PART, sign) }       \
  template <Number T, Vector V> Result operator sign(T a, V b) { return V(a) sign b; }       \
  template <Number T, Vector V> Result operator sign(V a, T b) { return a sign V(b); }
#define __CL_ARITHMETIC(sign, PART) \
  __CL_OPERATOR(sign, V, PART)      \
  template <Vector V> V& operator sign##=(V& a, Same<V> b) { return a = a sign b; }
#define __CL_RELATION(sign) __CL_OPERATOR(sign, Truths<V>, __CL_TRUTH)
__CL_ARITHMETIC(+, __CL_INFIX) __CL_ARITHMETIC(-, __CL_INFIX) __CL_ARITHMETIC(*, __CL_INFIX)
__CL_ARITHMETIC(/, __CL_INFIX) __CL_ARITHMETIC(%, __CL_INFIX) __CL_ARITHMETIC(&, __CL_INFIX)
__CL_ARITHMETIC(|, __CL_INFIX) __CL_ARITHMETIC(^, __CL_INFIX)
__CL_ARITHMETIC(<<, __CL_SHIFTED) __CL_ARITHMETIC(>>, __CL_SHIFTED)
__CL_RELATION(<) __CL_RELATION(<=) __CL_RELATION(>) __CL_RELATION(>=) __CL_RELATION(==) __CL_RELATION(!=)
__CL_RELATION(&&) __CL_RELATION(||)
template <Vector V> V operator-(V a) { __CL_EACH(V, __CL_OF_ONE, -) }
template <Vector V> V operator~(V a) { __CL_EACH(V, __CL_OF_ONE, ~) }
template <Vector V> auto operator!(V a) { return a == 0; }

// `a <<= b` is rewritten as `a <<= ShiftBy() = b`.
enum class Count : uint {};
struct ShiftBy {
  template <Integer T> __forceinline__ Count operator=(T count) const { return Count(count); }
  template <Vector V> V operator=(V counts) const { return counts; }
};

}  // namespace __opencl

// `c ? a : b` is rewritten as `c ? +a : b`, whatever `a` is.
template <typename T> requires(__is_class(T) || __is_union(T)) __forceinline__ T operator+(T a) { return a; }

// The left operand travels as an enum, which stays in a register where a struct would not.
#define __CL_SHIFT(sign, T, Left)                                                                     \
  __forceinline__ constexpr Left operator sign(T a, __opencl_Wrap) { return Left(a); }                \
  template <__opencl::Integer N> __forceinline__ constexpr T operator sign(Left a, N count) {         \
    return (T)a sign (count & (__opencl::width<T> - 1));                                              \
  }
#define __CL_SHIFTS(T, Left) enum class Left : T {}; __CL_SHIFT(<<, T, Left) __CL_SHIFT(>>, T, Left)
__CL_SHIFTS(int, __opencl_Int) __CL_SHIFTS(uint, __opencl_Uint)
__CL_SHIFTS(long, __opencl_Long) __CL_SHIFTS(ulong, __opencl_Ulong)
__CL_SHIFTS(long long, __opencl_LongLong) __CL_SHIFTS(unsigned long long, __opencl_UlongLong)
#define __CL_OTHER_SHIFTS(sign)                                                              \
  template <__opencl::Vector V> V operator sign(V a, __opencl_Wrap) { return a; }            \
  template <typename T> __forceinline__ T& operator sign##=(T& a, __opencl::Count count) {   \
    a = a sign __opencl_wrap sign (uint)count;                                               \
    return a;                                                                                \
  }
__CL_OTHER_SHIFTS(<<) __CL_OTHER_SHIFTS(>>)
    // clang-format on
