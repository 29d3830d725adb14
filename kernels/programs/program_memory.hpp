// A program's allocations, each an array of the device and of the trace.
//
// A device pointer is the array's virtual address. Pinned and managed memory lives in the program, mapped at
// that same address where it can be, and is copied to the device and back round each launch that reaches it.
#pragma once

#include <map>
#include <vector>

#include "kernels/devices/device.hpp"
#include "kernels/programs/program_process.hpp"

namespace warpwalk::programs {

enum class Origin : std::uint8_t { allocated, registered, variable };

struct Allocation {
  Array array;  // Without contents. It has a name and a type once a kernel is given it.
  MemoryKind kind = MemoryKind::device;
  Origin origin = Origin::allocated;
  std::uint32_t site = 0;
  std::uint64_t pitch = 0;
  std::uint64_t host_address = 0;  // Of pinned and managed memory.
  std::uint64_t copied_from = 0;   // The host's address in the last copy to it.
  bool is_live = true;
  bool is_from_pool = false;  // By cudaMallocAsync. It outlives a reset, and freeing it never waits.
  bool was_given_pointers = false;
  bool has_users_name = false;
  Contents on_device;  // Of pinned and managed memory, as of the last launch that reached it.
};

struct ByteRange {
  std::uint64_t first = ~std::uint64_t{0};
  std::uint64_t end = 0;

  void add(const ByteRange& other) {
    first = std::min(first, other.first);
    end = std::max(end, other.end);
  }
};

// By array.
using Changes = std::map<std::uint32_t, ByteRange>;

// Where a kernel finds the start of a range in an array.
inline Address device_address(const MemoryRange& range) {
  return address_in(first_device_region + range.array, static_cast<long>(range.offset));
}

class ProgramMemory {
 public:
  ProgramMemory(devices::Device& device, ProgramProcess& program) : device_(device), program_(program) {}

  // These give the array's number, or throw Failure.
  std::uint32_t allocate(MemoryKind kind, std::uint64_t size, std::uint32_t site);
  std::uint32_t register_host(std::uint64_t address, std::uint64_t size);
  std::uint32_t add_variable(Array array, MemoryKind kind);

  void free(std::uint32_t array);

  [[nodiscard]] std::uint32_t count() const { return static_cast<std::uint32_t>(allocations_.size()); }
  Allocation& operator[](std::uint32_t array) { return allocations_.at(array); }
  [[nodiscard]] std::uint64_t available_bytes() const;

  // What the program is given for it.
  [[nodiscard]] std::uint64_t pointer_to(std::uint32_t array) const;

  // Pageable unless the address is in or near an array, which may have been freed.
  [[nodiscard]] MemoryRange resolve(std::uint64_t address, std::uint64_t size) const;

  // For an address just after managed or pinned memory.
  [[nodiscard]] MemoryRange resolve_past_end(std::uint64_t address, std::uint64_t size) const;

  // Where the host finds the start of a range that is not the device's.
  [[nodiscard]] std::uint64_t host_address(const MemoryRange& range) const {
    return range.offset + (range.array == no_index ? 0 : allocations_[range.array].host_address);
  }

  // Throws Failure unless the range lies within its array, and that is live.
  void expect_usable(const MemoryRange& range) const;

  // The range must lie within its array. The contents have its rows end to end.
  Contents read(const MemoryRange& range);
  void write(const MemoryRange& range, Contents contents);

  // The given arrays, the variables, and whatever pointers in any of them could lead to.
  [[nodiscard]] std::vector<std::uint32_t> reachable_from(std::vector<std::uint32_t> arrays) const;
  void send_to_device(std::uint32_t array);
  void take_from_device(std::uint32_t array);

  // What the host has changed on the device since this was last asked.
  Changes take_changes() { return std::exchange(changes_, {}); }

 private:
  std::uint32_t add(Allocation allocation);
  void make_room(std::uint32_t array);
  void look_for_pointers(Allocation& allocation, const Bytes& bytes) const;

  devices::Device& device_;
  ProgramProcess& program_;
  std::vector<Allocation> allocations_;
  std::map<std::uint64_t, std::uint32_t> by_host_address_;                       // The live ones.
  std::multimap<std::pair<std::uint32_t, std::uint64_t>, std::uint32_t> freed_;  // By site and size.
  std::uint64_t live_bytes_ = 0;
  Changes changes_;
};

}  // namespace warpwalk::programs
