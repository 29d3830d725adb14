// <cuda/atomic>: atomic_ref and fences, for numbers of 4 or 8 bytes.
#pragma once

#include <cuda/std/type_traits>

namespace cuda {

enum thread_scope { thread_scope_system, thread_scope_device, thread_scope_block, thread_scope_thread };

namespace std {
enum class memory_order { relaxed, consume, acquire, release, acq_rel, seq_cst };
inline constexpr memory_order memory_order_relaxed = memory_order::relaxed, memory_order_consume = memory_order::consume,
                              memory_order_acquire = memory_order::acquire, memory_order_release = memory_order::release,
                              memory_order_acq_rel = memory_order::acq_rel, memory_order_seq_cst = memory_order::seq_cst;
}  // namespace std
using std::memory_order, std::memory_order_relaxed, std::memory_order_consume, std::memory_order_acquire,
    std::memory_order_release, std::memory_order_acq_rel, std::memory_order_seq_cst;

// Each adds a modifier to `head`. In `tail`, %4 is the number of bits.
#define __AT_SCOPE(head, tail, ...)                                                    \
  if constexpr (Scope == thread_scope_system) asm volatile(head ".sys" tail __VA_ARGS__); \
  else if constexpr (Scope == thread_scope_device) asm volatile(head ".gpu" tail __VA_ARGS__); \
  else asm volatile(head ".cta" tail __VA_ARGS__);
#define __ACCESS(head, tail) __AT_SCOPE(head, tail, : "=r"(r) : "r"(cell_), "r"(a), "r"(b), "n"(8 * sizeof(Item)) : "memory")
#define __IN_ORDER(head, tail)                                                         \
  if (order == memory_order_seq_cst) __sequential_fence<Scope>();                      \
  if (order == memory_order_relaxed) { __ACCESS(head ".relaxed", tail) }               \
  else if (order == memory_order_release) { __ACCESS(head ".release", tail) }          \
  else if (order == memory_order_acq_rel) { __ACCESS(head ".acq_rel", tail) }          \
  else { __ACCESS(head ".acquire", tail) }

template <thread_scope Scope> __device__ void __sequential_fence() { __AT_SCOPE("fence.sc", ";", : : : "memory") }
template <thread_scope Scope> __device__ void __fence(memory_order order) {
  if (order == memory_order_seq_cst) {
    __sequential_fence<Scope>();
  } else if (order != memory_order_relaxed) {
    __AT_SCOPE("fence.acq_rel", ";", : : : "memory")
  }
}
__device__ inline void atomic_thread_fence(memory_order order, thread_scope scope = thread_scope_system) {
  if (scope == thread_scope_system) __fence<thread_scope_system>(order);
  if (scope == thread_scope_device) __fence<thread_scope_device>(order);
  if (scope == thread_scope_block) __fence<thread_scope_block>(order);
}

template <typename Item, thread_scope Scope = thread_scope_system>
class atomic_ref {
  static_assert(__is_arithmetic(Item) && (sizeof(Item) == 4 || sizeof(Item) == 8),
                "this compiler has atomic_ref only for numbers of 4 or 8 bytes");
  using Number = __remove_cv(Item);
  static constexpr bool is_real = __is_floating_point(Item);

 public:
  using value_type = Number;

  __device__ explicit atomic_ref(Item& cell) : cell_(&cell) {}

  __device__ Number load(memory_order order = memory_order_seq_cst) const {
    Number r, a = 0, b = 0;
    if (order == memory_order_seq_cst) __sequential_fence<Scope>();
    if (order == memory_order_relaxed) { __ACCESS("ld.relaxed", ".b%4 %0, [%1];") } else { __ACCESS("ld.acquire", ".b%4 %0, [%1];") }
    return r;
  }
  __device__ void store(Number a, memory_order order = memory_order_seq_cst) const {
    Number r, b = 0;
    if (order == memory_order_seq_cst) __sequential_fence<Scope>();
    if (order == memory_order_release) { __ACCESS("st.release", ".b%4 [%1], %2;") } else { __ACCESS("st.relaxed", ".b%4 [%1], %2;") }
  }
  __device__ bool compare_exchange_strong(Number& expected, Number b, memory_order order = memory_order_seq_cst,
                                          memory_order = memory_order_seq_cst) const {
    Number r, a = expected;
    __IN_ORDER("atom.cas", ".b%4 %0, [%1], %2, %3;")
    unsigned same;
    asm("set.eq.u32.b%3 %0, %1, %2;" : "=r"(same) : "r"(r), "r"(a), "n"(8 * sizeof(Item)));
    if (same == 0) expected = r;
    return same != 0;
  }
  template <typename... Orders>
  __device__ bool compare_exchange_weak(Number& expected, Number b, Orders... orders) const {
    return compare_exchange_strong(expected, b, orders...);
  }

#define __UPDATE(name, ...)                                                                    \
  __device__ Number name(Number a, memory_order order = memory_order_seq_cst) const {          \
    Number r, b = 0;                                                                           \
    __VA_ARGS__                                                                                \
    return r;                                                                                  \
  }
#define __WITH(operation, letter) { __IN_ORDER("atom." operation, "." letter "%4 %0, [%1], %2;") }
#define __BY_SIGN(operation) if constexpr (__is_signed(Item)) __WITH(operation, "s") else __WITH(operation, "u")
#define __EXTREME(operation, sign)                                                             \
  if constexpr (is_real) {                                                                     \
    for (r = load(memory_order_relaxed); a sign r && !compare_exchange_strong(r, a, order);) {} \
  } else __BY_SIGN(operation)
  __UPDATE(exchange, __WITH("exch", "b"))
  __UPDATE(fetch_add, if constexpr (is_real) __WITH("add", "f") else __BY_SIGN("add"))
  __UPDATE(fetch_sub, r = fetch_add(-a, order);)
  __UPDATE(fetch_min, __EXTREME("min", <)) __UPDATE(fetch_max, __EXTREME("max", >))
  __UPDATE(fetch_and, __WITH("and", "b")) __UPDATE(fetch_or, __WITH("or", "b")) __UPDATE(fetch_xor, __WITH("xor", "b"))

  __device__ operator Number() const { return load(); }
  __device__ Number operator=(Number a) const { return store(a), a; }
  __device__ Number operator+=(Number a) const { return fetch_add(a) + a; }
  __device__ Number operator-=(Number a) const { return fetch_sub(a) - a; }
  __device__ Number operator&=(Number a) const { return fetch_and(a) & a; }
  __device__ Number operator|=(Number a) const { return fetch_or(a) | a; }
  __device__ Number operator^=(Number a) const { return fetch_xor(a) ^ a; }
  __device__ Number operator++() const { return *this += 1; }
  __device__ Number operator--() const { return *this -= 1; }
  __device__ Number operator++(int) const { return fetch_add(1); }
  __device__ Number operator--(int) const { return fetch_sub(1); }

 private:
  Item* cell_;
};

namespace std {
template <typename Item> using atomic_ref = cuda::atomic_ref<Item>;
using cuda::atomic_thread_fence;
}  // namespace std

}  // namespace cuda
