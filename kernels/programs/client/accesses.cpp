#include "kernels/programs/client/accesses.hpp"

#include <utility>

#include "kernels/programs/client/access_log.hpp"

namespace warpwalk::client {
namespace {

using protocol::AccessKind;
using namespace protocol::marks;

constexpr std::uint64_t page_size = 4096;
// More than it takes to make a call and to read a clock, through any wrapper.
constexpr std::uint64_t least_accesses_of_work = 200;
// A read may turn out to be no use, and the next read of those bytes to be one. But marked bytes are slow.
constexpr std::uint64_t most_reads_that_leave_marks = 1U << 22;

// A hook cannot see what becomes of a value. So a read of an unwritten one waits for a few accesses: if one
// of those stores the same bits, it was only copied, and the copy is marked instead. Otherwise it is logged,
// and warpwalk looks for a use in the code that follows.
struct UnwrittenRead {
  AccessSite* site = nullptr;
  Span bytes;
  std::uint64_t stored_at = 0;  // By the latest write, if that has the same size.
  int accesses_left = 0;
};

struct ThreadState {
  UnwrittenRead pending;
  Span last_write;
  const void* last_writer = nullptr;
  std::uint64_t accesses = 0;
  std::uint64_t unwritten_reads = 0;
  std::uint64_t intact_page = 0;
};

[[gnu::tls_model("initial-exec")]] constinit thread_local ThreadState self;

bool holds_filler(Span bytes) {
  const std::uint8_t* first = bytes_at(bytes.address);
  return std::all_of(first, first + bytes.size, [](std::uint8_t byte) { return byte == protocol::filler; });
}

[[gnu::noinline]] void follow_unwritten_read(bool is_last_chance) {
  UnwrittenRead& read = self.pending;
  const Span copy{std::exchange(read.stored_at, 0), read.bytes.size};
  if (copy.address != 0 && holds_filler(copy)) {
    read.site = nullptr;
    mark(copy.address, copy.size, unwritten);
  } else if (is_last_chance || --read.accesses_left == 0) {
    log_access(*std::exchange(read.site, nullptr), read.bytes);
    if (++self.unwritten_reads > most_reads_that_leave_marks)
      unmark(read.bytes.address, read.bytes.size, unwritten);
  }
}

// Code with no hooks, such as a stream's read(), leaves the marks on what it writes, and may write the
// filler's value by chance. Its other bytes give it away. A narrow value needs more of them.
bool is_still_unwritten(Span bytes) {
  const std::uint64_t page = bytes.address - (bytes.address % page_size);
  const std::uint64_t reach = bytes.size < 4 && self.intact_page != page ? page_size : 16;
  const std::uint64_t first = std::max(page + reach, bytes.address) - reach;
  const std::uint64_t size = std::min(page + page_size, bytes.address + bytes.size + reach) - first;
  const std::uint8_t* marks = marks_at(first);
  for (std::uint64_t k = 0; k < size; ++k) {
    if ((marks[k] & unwritten) == 0 || *bytes_at(first + k) == protocol::filler) continue;
    unmark(first, size, unwritten);
    return false;
  }
  if (reach == page_size) self.intact_page = page;
  return true;
}

// A byte is logged once: a second access would tell nothing new, until warpwalk marks it again.
void log_marked(Span bytes, std::uint8_t which, AccessKind kind, const void* instruction) {
  const Span part = marked_part(bytes.address, bytes.size, which);
  if (part.size == 0) return;
  unmark(part.address, part.size, which);
  log_access(access_site(kind, part.address, instruction), part);
}

// A struct is copied with a hook for its target and then at once one for its source.
bool is_struct_copy(Span source, const void* instruction) {
  constexpr std::uint64_t most_code_between = 40;
  return self.last_write.size == source.size &&
         address_of(instruction) - address_of(self.last_writer) <= most_code_between;
}

void read_struct(Span bytes, const void* instruction) {
  settle_unwritten_read();
  note_read(bytes, instruction);
  if (is_struct_copy(bytes, instruction)) copy_marks(self.last_write.address, bytes.address, bytes.size);
}

void begin_access() {
  ++self.accesses;
  if (self.pending.site != nullptr) [[unlikely]]
    follow_unwritten_read(false);
}

void begin_write(Span bytes, const void* instruction) {
  begin_access();
  self.last_write = bytes;
  self.last_writer = instruction;
  if (self.pending.site != nullptr && self.pending.bytes.size == bytes.size) [[unlikely]]
    self.pending.stored_at = bytes.address;
}

template <typename Word>
constexpr Word in_each_byte(std::uint8_t marks) {
  return static_cast<Word>(0x0101010101010101U * marks);
}

// These two run at every access, so they go no further than they must.
template <typename Word>
[[gnu::always_inline]] inline void read_word(const void* pointer, const void* instruction) {
  begin_access();
  const std::uint64_t address = address_of(pointer);
  const std::uint8_t* marks = marks_at(address);
  if (marks == nullptr) return;
  Word word = in_each_byte<Word>(every);
  if ((address % chunk_size) + sizeof word <= chunk_size) __builtin_memcpy(&word, marks, sizeof word);
  if ((word & ~in_each_byte<Word>(in_use)) != 0) note_use({address, sizeof word}, instruction);
}

template <typename Word>
[[gnu::always_inline]] inline void write_word(const void* pointer, const void* instruction) {
  const std::uint64_t address = address_of(pointer);
  begin_write({address, sizeof(Word)}, instruction);
  std::uint8_t* marks = marks_at(address);
  if (marks == nullptr) return;
  Word word = in_each_byte<Word>(every);
  if ((address % chunk_size) + sizeof word <= chunk_size) __builtin_memcpy(&word, marks, sizeof word);
  if (word == 0) return;
  if ((word & ~in_each_byte<Word>(stale)) != 0) return note_write({address, sizeof word}, instruction);
  __builtin_memset(marks, 0, sizeof word);
}

}  // namespace

void note_read(Span bytes, const void* instruction) {
  log_marked(bytes, past_end, AccessKind::read_past_end, instruction);
  log_marked(bytes, being_written, AccessKind::read, instruction);
}

void note_write(Span bytes, const void* instruction) {
  log_marked(bytes, past_end, AccessKind::write_past_end, instruction);
  log_marked(bytes, in_use, AccessKind::write, instruction);
  unmark(bytes.address, bytes.size, stale);
}

void note_poll(Span bytes, const void* instruction) {
  log_marked(bytes, being_written, AccessKind::poll, instruction);
}

void note_use(Span bytes, const void* instruction) {
  constexpr int accesses_to_wait = 8;
  std::uint8_t some = 0;
  std::uint8_t all = every;
  for (std::uint64_t k = 0; k < bytes.size; ++k) {
    const std::uint8_t* marks = marks_at(bytes.address + k);
    some |= marks == nullptr ? 0 : *marks;
    all &= marks == nullptr ? 0 : *marks;
  }
  if ((some & (past_end | being_written)) != 0) note_read(bytes, instruction);
  if ((some & uncopied) != 0) log_marked(bytes, uncopied, AccessKind::use_uncopied, instruction);

  // A value of which any part was written may be a bit-field, or a small struct with padding.
  if ((all & unwritten) == 0 || !is_still_unwritten(bytes)) return;
  settle_unwritten_read();
  self.pending = {&access_site(AccessKind::use_unwritten, bytes.address, instruction), bytes,
                  is_struct_copy(bytes, instruction) ? self.last_write.address : 0, accesses_to_wait};
}

void settle_unwritten_read() {
  if (self.pending.site != nullptr) follow_unwritten_read(true);
}

bool take_busy_state() {
  self.intact_page = 0;
  return std::exchange(self.accesses, 0) >= least_accesses_of_work;
}

// NOLINTBEGIN(*-reserved-identifier,*-identifier-naming,*-macro-parentheses)
#define WARPWALK_HOOKS(size, Word)                                                         \
  void __tsan_read##size(void* at) { read_word<Word>(at, __builtin_return_address(0)); }   \
  void __tsan_write##size(void* at) { write_word<Word>(at, __builtin_return_address(0)); } \
  void __tsan_volatile_read##size(void* at) {                                              \
    note_poll({address_of(at), size}, __builtin_return_address(0));                        \
  }                                                                                        \
  void __tsan_volatile_write##size(void* at) { unmark(address_of(at), size, stale); }

extern "C" {

WARPWALK_HOOKS(1, std::uint8_t)
WARPWALK_HOOKS(2, std::uint16_t)
WARPWALK_HOOKS(4, std::uint32_t)
WARPWALK_HOOKS(8, std::uint64_t)

void __tsan_read_range(void* at, std::size_t size) {
  read_struct({address_of(at), size}, __builtin_return_address(0));
}

void __tsan_write_range(void* at, std::size_t size) {
  begin_write({address_of(at), size}, __builtin_return_address(0));
  note_write({address_of(at), size}, __builtin_return_address(0));
}

void __tsan_read16(void* at) { read_struct({address_of(at), 16}, __builtin_return_address(0)); }

void __tsan_write16(void* at) {
  begin_write({address_of(at), 16}, __builtin_return_address(0));
  note_write({address_of(at), 16}, __builtin_return_address(0));
}

void __tsan_volatile_read16(void* at) { note_poll({address_of(at), 16}, __builtin_return_address(0)); }
void __tsan_volatile_write16(void* at) { unmark(address_of(at), 16, stale); }
void __tsan_vptr_update(void** at, void* /*table*/) {
  write_word<std::uint64_t>(static_cast<void*>(at), __builtin_return_address(0));
}
void __tsan_init() {}
}
// NOLINTEND(*-reserved-identifier,*-identifier-naming,*-macro-parentheses)

}  // namespace warpwalk::client
