// The C library has no hooks. The linker sends the program's calls of protocol::wrapped_functions here.
#include <cstdio>
#include <cstring>
#include <ctime>

#include "kernels/programs/client/access_log.hpp"
#include "kernels/programs/client/accesses.hpp"

namespace warpwalk::client {
namespace {

void note_copy(const void* target, const void* source, std::size_t size, const void* instruction) {
  settle_unwritten_read();
  note_read({address_of(source), size}, instruction);
  // A write takes the marks off its target, which may be its source too.
  const bool overlaps = address_of(target) - address_of(source) + size < 2 * size;
  if (!overlaps || marked_part(address_of(source), size, protocol::marks::unwritten).size == 0)
    note_write({address_of(target), size}, instruction);
  copy_marks(address_of(target), address_of(source), size);
}

}  // namespace

// NOLINTBEGIN(*-reserved-identifier,*-identifier-naming,*-macro-parentheses)
#define WARPWALK_WRAP(Result, name, parameters, arguments, note)       \
  Result __real_##name parameters;                                     \
  Result __wrap_##name parameters {                                    \
    [[maybe_unused]] const void* caller = __builtin_return_address(0); \
    note;                                                              \
    return __real_##name arguments;                                    \
  }

extern "C" {

WARPWALK_WRAP(void*, memcpy, (void* to, const void* from, size_t size), (to, from, size),
              note_copy(to, from, size, caller))
WARPWALK_WRAP(void*, memmove, (void* to, const void* from, size_t size), (to, from, size),
              note_copy(to, from, size, caller))
WARPWALK_WRAP(void*, memset, (void* to, int value, size_t size), (to, value, size),
              note_write({address_of(to), size}, caller))
WARPWALK_WRAP(size_t, fwrite, (const void* from, size_t size, size_t count, FILE* file),
              (from, size, count, file), note_read({address_of(from), size * count}, caller))
WARPWALK_WRAP(int, puts, (const char* text), (text), note_read({address_of(text), std::strlen(text)}, caller))

size_t __real_fread(void* to, size_t size, size_t count, FILE* file);
size_t __wrap_fread(void* to, size_t size, size_t count, FILE* file) {
  const size_t done = __real_fread(to, size, count, file);
  note_write({address_of(to), size * done}, __builtin_return_address(0));
  return done;
}

// Its result comes of the first bytes that differ.
int __real_memcmp(const char* one, const char* other, size_t size);
int __wrap_memcmp(const char* one, const char* other, size_t size) {
  const int result = __real_memcmp(one, other, size);
  const size_t alike = result == 0 ? size : std::mismatch(one, one + size, other).first - one;
  for (const char* side : {one, other}) {
    note_read({address_of(side), alike}, __builtin_return_address(0));
    if (alike < size) note_use({address_of(side + alike), 1}, __builtin_return_address(0));
  }
  return result;
}

WARPWALK_WRAP(void, srand, (unsigned seed), (seed), forget_clock_reading())
WARPWALK_WRAP(void, srandom, (unsigned seed), (seed), forget_clock_reading())
WARPWALK_WRAP(void, srand48, (long seed), (seed), forget_clock_reading())
WARPWALK_WRAP(char*, ctime, (const time_t* when), (when), forget_clock_reading())
WARPWALK_WRAP(tm*, gmtime, (const time_t* when), (when), forget_clock_reading())
WARPWALK_WRAP(tm*, localtime, (const time_t* when), (when), forget_clock_reading())
WARPWALK_WRAP(tm*, gmtime_r, (const time_t* when, tm* date), (when, date), forget_clock_reading())
WARPWALK_WRAP(tm*, localtime_r, (const time_t* when, tm* date), (when, date), forget_clock_reading())
}
// NOLINTEND(*-reserved-identifier,*-identifier-naming,*-macro-parentheses)

}  // namespace warpwalk::client
