#include "kernels/programs/client/marks.hpp"

#include <sys/mman.h>

namespace warpwalk::client {
namespace {

using namespace protocol::marks;

// Null if there is no room, which only loses a check.
template <typename Part>
Part* make_if_absent(std::atomic<Part*>& slot, std::size_t size) {
  Part* known = slot.load();
  if (known != nullptr) return known;
  void* made = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (made == MAP_FAILED) return nullptr;
  if (slot.compare_exchange_strong(known, static_cast<Part*>(made))) return static_cast<Part*>(made);
  munmap(made, size);
  return known;
}

bool has_any(const std::uint8_t* marks, std::uint64_t count, std::uint8_t which) {
  std::uint8_t all = 0;
  for (std::uint64_t k = 0; k < count; ++k) all |= marks[k];
  return (all & which) != 0;
}

}  // namespace

void mark(std::uint64_t address, std::uint64_t size, std::uint8_t which) {
  for (std::uint64_t at = address - (address % chunk_size); at < address + size; at += chunk_size) {
    if (ChunkTable* table =
            make_if_absent(chunk_tables[(at >> chunk_table_bits) % chunk_tables.size()], sizeof(ChunkTable)))
      make_if_absent((*table)[(at >> chunk_bits) % table->size()], chunk_size);
  }
  for_each_chunk(address, size, [which](std::uint8_t* marks, std::uint64_t, std::uint64_t count) {
    for (std::uint64_t k = 0; k < count; ++k) marks[k] |= which;
  });
}

void unmark(std::uint64_t address, std::uint64_t size, std::uint8_t which) {
  for_each_chunk(address, size, [which](std::uint8_t* marks, std::uint64_t, std::uint64_t count) {
    if (count == chunk_size && which == every) {
      madvise(marks, count, MADV_DONTNEED);
    } else if (has_any(marks, count, which)) {
      for (std::uint64_t k = 0; k < count; ++k) marks[k] &= ~which;
    }
  });
}

void copy_marks(std::uint64_t target, std::uint64_t source, std::uint64_t size) {
  if (marked_part(source, size, unwritten).size == 0) return unmark(target, size, stale);
  for (std::uint64_t done = 0; done < size; ++done) {
    const std::uint64_t k = target < source ? done : size - 1 - done;
    const std::uint8_t* from = marks_at(source + k);
    const std::uint8_t carried = from == nullptr ? 0 : *from & unwritten;
    if (std::uint8_t* to = marks_at(target + k)) {
      *to = (*to & ~stale) | carried;
    } else if (carried != 0) {
      mark(target + k, 1, carried);
    }
  }
}

Span marked_part(std::uint64_t address, std::uint64_t size, std::uint8_t which) {
  Span part;
  for_each_chunk(address, size, [&](const std::uint8_t* marks, std::uint64_t offset, std::uint64_t count) {
    if (!has_any(marks, count, which)) return;
    std::uint64_t first = 0;
    while (first < count && (marks[first] & which) == 0) ++first;
    while (count > first && (marks[count - 1] & which) == 0) --count;
    if (part.size == 0) part.address = address + offset + first;
    part.size = address + offset + count - part.address;
  });
  return part;
}

}  // namespace warpwalk::client
