// A shadow of the program's memory: one byte of protocol::marks for each of its bytes. It exists only in
// chunks that were ever marked, and those are never given back, so any thread may look at it with no lock.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>

#include "kernels/programs/protocol.hpp"

namespace warpwalk::client {

constexpr int chunk_bits = 16;
constexpr int chunk_table_bits = 32;
constexpr int address_bits = 47;
constexpr std::uint64_t chunk_size = std::uint64_t{1} << chunk_bits;

using ChunkTable = std::array<std::atomic<std::uint8_t*>, 1U << (chunk_table_bits - chunk_bits)>;
[[gnu::visibility("hidden")]] inline std::array<std::atomic<ChunkTable*>,
                                                1U << (address_bits - chunk_table_bits)> chunk_tables;

inline std::uint8_t* bytes_at(std::uint64_t address) {
  return reinterpret_cast<std::uint8_t*>(address);  // NOLINT(performance-no-int-to-ptr)
}

inline std::uint64_t address_of(const volatile void* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

// Null if nothing near it was ever marked.
inline std::uint8_t* marks_at(std::uint64_t address) {
  const ChunkTable* table =
      chunk_tables[(address >> chunk_table_bits) % chunk_tables.size()].load(std::memory_order_acquire);
  if (table == nullptr) return nullptr;
  std::uint8_t* chunk = (*table)[(address >> chunk_bits) % table->size()].load(std::memory_order_acquire);
  return chunk == nullptr ? nullptr : chunk + (address % chunk_size);
}

// Gives `visit` the marks, the offset and the size of each part of a range that has a chunk.
template <typename Visit>
void for_each_chunk(std::uint64_t address, std::uint64_t size, Visit visit) {
  if (size >> address_bits != 0) return;  // A negative size, of which the program is about to die.
  for (std::uint64_t done = 0, part = 0; done < size; done += part) {
    part = std::min(size - done, chunk_size - ((address + done) % chunk_size));
    if (std::uint8_t* marks = marks_at(address + done)) visit(marks, done, part);
  }
}

void mark(std::uint64_t address, std::uint64_t size, std::uint8_t which);
void unmark(std::uint64_t address, std::uint64_t size, std::uint8_t which);

// For bytes that are copied: the target is as unwritten as its source. The two may overlap.
void copy_marks(std::uint64_t target, std::uint64_t source, std::uint64_t size);

// The part of a range from the first byte that has any of these marks to the last. Its size is 0 if none has.
struct Span {
  std::uint64_t address = 0;
  std::uint64_t size = 0;
};
Span marked_part(std::uint64_t address, std::uint64_t size, std::uint8_t which);

}  // namespace warpwalk::client
