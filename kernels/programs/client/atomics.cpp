// The compiler turns the program's atomic operations into calls of these, which must carry them out. Each is
// made with the strongest order. They are how a host talks to a running kernel, so they never race with one.
#include <pthread.h>

#include "kernels/programs/client/accesses.hpp"

namespace warpwalk::client {
namespace {

template <typename Word>
volatile Word* stored(volatile Word* at) {
  unmark(address_of(at), sizeof(Word), protocol::marks::stale);
  return at;
}

template <typename Word>
volatile Word* polled(volatile Word* at) {
  note_poll({address_of(at), sizeof(Word)}, nullptr);
  return at;
}

__extension__ using Wide = unsigned __int128;

pthread_mutex_t wide_mutex = PTHREAD_MUTEX_INITIALIZER;

// Under a lock, because the builtins of this width would make every program need libatomic.
template <typename Change>
Wide update_wide(volatile Wide* at, Change change) {
  pthread_mutex_lock(&wide_mutex);
  const Wide old = *at;
  if (const Wide next = change(old); next != old) *at = next;
  pthread_mutex_unlock(&wide_mutex);
  return old;
}

}  // namespace

// NOLINTBEGIN(*-reserved-identifier,*-identifier-naming,*-macro-parentheses)
#define WARPWALK_UPDATE(bits, Word, name, builtin)                        \
  Word __tsan_atomic##bits##_##name(volatile Word* at, Word value, int) { \
    return builtin(stored(polled(at)), value, __ATOMIC_SEQ_CST);          \
  }

#define WARPWALK_COMPARE(bits, Word, name)                                                     \
  bool __tsan_atomic##bits##_##name(volatile Word* at, Word* expected, Word value, int, int) { \
    return __atomic_compare_exchange_n(polled(at), expected, value, false, __ATOMIC_SEQ_CST,   \
                                       __ATOMIC_SEQ_CST);                                      \
  }

#define WARPWALK_ATOMICS(bits, Word)                                     \
  Word __tsan_atomic##bits##_load(volatile Word* at, int) {              \
    return __atomic_load_n(polled(at), __ATOMIC_SEQ_CST);                \
  }                                                                      \
  void __tsan_atomic##bits##_store(volatile Word* at, Word value, int) { \
    __atomic_store_n(stored(at), value, __ATOMIC_SEQ_CST);               \
  }                                                                      \
  WARPWALK_UPDATE(bits, Word, exchange, __atomic_exchange_n)             \
  WARPWALK_UPDATE(bits, Word, fetch_add, __atomic_fetch_add)             \
  WARPWALK_UPDATE(bits, Word, fetch_sub, __atomic_fetch_sub)             \
  WARPWALK_UPDATE(bits, Word, fetch_and, __atomic_fetch_and)             \
  WARPWALK_UPDATE(bits, Word, fetch_or, __atomic_fetch_or)               \
  WARPWALK_UPDATE(bits, Word, fetch_xor, __atomic_fetch_xor)             \
  WARPWALK_UPDATE(bits, Word, fetch_nand, __atomic_fetch_nand)           \
  WARPWALK_COMPARE(bits, Word, compare_exchange_strong)                  \
  WARPWALK_COMPARE(bits, Word, compare_exchange_weak)

#define WARPWALK_WIDE_UPDATE(name, result)                                                         \
  Wide __tsan_atomic128_##name(volatile Wide* at, Wide value, int) {                               \
    return update_wide(stored(polled(at)), [value]([[maybe_unused]] Wide old) { return result; }); \
  }

extern "C" {

WARPWALK_ATOMICS(8, std::uint8_t)
WARPWALK_ATOMICS(16, std::uint16_t)
WARPWALK_ATOMICS(32, std::uint32_t)
WARPWALK_ATOMICS(64, std::uint64_t)

WARPWALK_WIDE_UPDATE(exchange, value)
WARPWALK_WIDE_UPDATE(fetch_add, (old + value))
WARPWALK_WIDE_UPDATE(fetch_sub, (old - value))
WARPWALK_WIDE_UPDATE(fetch_and, (old & value))
WARPWALK_WIDE_UPDATE(fetch_or, (old | value))
WARPWALK_WIDE_UPDATE(fetch_xor, (old ^ value))
WARPWALK_WIDE_UPDATE(fetch_nand, ~(old& value))

Wide __tsan_atomic128_load(volatile Wide* at, int /*order*/) {
  return update_wide(polled(at), [](Wide old) { return old; });
}

void __tsan_atomic128_store(volatile Wide* at, Wide value, int /*order*/) {
  update_wide(stored(at), [value](Wide) { return value; });
}

bool __tsan_atomic128_compare_exchange_strong(volatile Wide* at, Wide* expected, Wide value, int /*order*/,
                                              int /*failure_order*/) {
  const Wide wanted = *expected;
  *expected = update_wide(polled(at), [=](Wide old) { return old == wanted ? value : old; });
  return *expected == wanted;
}

bool __tsan_atomic128_compare_exchange_weak(volatile Wide* at, Wide* expected, Wide value, int order,
                                            int failure_order) {
  return __tsan_atomic128_compare_exchange_strong(at, expected, value, order, failure_order);
}

void __tsan_atomic_thread_fence(int /*order*/) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void __tsan_atomic_signal_fence(int /*order*/) {}
}
// NOLINTEND(*-reserved-identifier,*-identifier-naming,*-macro-parentheses)

}  // namespace warpwalk::client
