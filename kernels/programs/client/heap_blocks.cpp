// Remembers the sizes of heap blocks, so that a copy past the end of a host buffer is caught. The table has
// one slot for each hash and forgets the older block, which only loses a check.
#include <malloc.h>

#include <array>
#include <atomic>
#include <cstdlib>

#include "kernels/programs/client/accesses.hpp"
#include "kernels/programs/client/channel.hpp"

// NOLINTBEGIN(*-reserved-identifier,*-identifier-naming,*-inconsistent-declaration-parameter-name)
extern "C" {
void* __libc_malloc(std::size_t size);
void* __libc_calloc(std::size_t count, std::size_t size);
void* __libc_realloc(void* block, std::size_t size);
void __libc_free(void* block);
}

namespace warpwalk::client {
namespace {

// An address has 47 bits, and a block's has zeros in the lowest 4. A slot holds the rest of it, and the size.
constexpr int alignment_bits = 4;
constexpr int slot_bits = 16;
constexpr int size_bits = 37;
constexpr std::uint64_t size_mask = (std::uint64_t{1} << size_bits) - 1;

std::array<std::atomic<std::uint64_t>, 1U << slot_bits> slots;

std::uint64_t tag_of(std::uint64_t address) { return address >> (alignment_bits + slot_bits); }

std::atomic<std::uint64_t>& slot_of(std::uint64_t address) {
  return slots[((address >> alignment_bits) ^ tag_of(address)) % slots.size()];
}

void* remember(void* block, std::uint64_t size) {
  const auto address = reinterpret_cast<std::uintptr_t>(block);
  if (block != nullptr && size <= size_mask)
    slot_of(address).store((tag_of(address) << size_bits) | size, std::memory_order_relaxed);
  return block;
}

void* forget(void* block) {
  settle_unwritten_read();
  unmark(address_of(block), malloc_usable_size(block), protocol::marks::stale);
  return remember(block, 0);
}

}  // namespace

protocol::Location heap_block_around(std::uint64_t address) {
  for (std::uint64_t index = 0; index < slots.size(); ++index) {
    const std::uint64_t slot = slots[index].load(std::memory_order_relaxed);
    const std::uint64_t tag = slot >> size_bits;
    const std::uint64_t start = ((tag << slot_bits) | ((index ^ tag) % slots.size())) << alignment_bits;
    if (address - start < (slot & size_mask))
      return {protocol::Location::Part::heap, start, slot & size_mask};
  }
  return {};
}

std::uint64_t heap_block_size(std::uint64_t address) {
  const std::uint64_t slot = slot_of(address).load(std::memory_order_relaxed);
  return address % (1U << alignment_bits) == 0 && slot >> size_bits == tag_of(address) ? slot & size_mask : 0;
}

// Weak, so that a program may bring an allocator of its own.
extern "C" {

[[gnu::weak]] void* malloc(std::size_t size) noexcept { return remember(__libc_malloc(size), size); }

[[gnu::weak]] void* calloc(std::size_t count, std::size_t size) noexcept {
  return remember(__libc_calloc(count, size), count * size);
}

[[gnu::weak]] void* realloc(void* block, std::size_t size) noexcept {
  return remember(__libc_realloc(forget(block), size), size);
}

[[gnu::weak]] void free(void* block) noexcept { __libc_free(forget(block)); }
}

}  // namespace warpwalk::client
// NOLINTEND(*-reserved-identifier,*-identifier-naming,*-inconsistent-declaration-parameter-name)
