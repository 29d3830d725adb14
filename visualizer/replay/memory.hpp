// What every cell of memory holds at any step, and who touched it. Get it from Replay::memory().
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "visualizer/replay/replay.hpp"

namespace warpwalk::replay {

// One copy of an array. Only shared and local arrays heed `owner.block`, and only local ones `owner.thread`.
struct ArrayId {
  unsigned region = 0;
  ThreadId owner;

  auto operator<=>(const ArrayId&) const = default;
};

// A program's launch reaches only the arrays that it is given or touches. Any other launch reaches them all.
bool can_reach(const Replay& replay, std::uint32_t launch, unsigned region);

// Whether a recorded thread writes to a global array, or the launch leaves it changed.
bool may_write(const Replay& replay, std::uint32_t launch, unsigned region);

// The regions of the arrays that the user named and that `launch` can reach, less scalars that live on the
// stack: global and constant ones, then shared and local ones.
std::vector<unsigned> named_regions(const Replay& replay, std::uint32_t launch);
const Array& array_in(const Replay& replay, std::uint32_t launch, unsigned region);

struct Touch {
  ThreadId thread;
  std::uint32_t step = 0;  // Of an earlier launch, perhaps.

  bool operator==(const Touch&) const = default;
};

enum class CellStatus : std::uint8_t {
  written,    // By the host, or by a thread.
  unwritten,  // Nothing gave it a value.
  unknown,    // Threads that were not recorded change it, or the trace keeps only the start of its array.
};

struct Cell {
  CellStatus status = CellStatus::unwritten;
  Scalar scalar = Scalar::i32;
  Bits bits = 0;
  std::optional<Touch> writer;  // The last. An atomic both reads and writes.
  std::optional<Touch> reader;

  bool operator==(const Cell&) const = default;
};

enum class AccessKind : std::uint8_t { load, store, atomic };

// One scalar that a thread moved; a float4 load is four.
struct Access {
  AccessKind kind = AccessKind::load;
  ThreadId thread;
  std::uint32_t site = 0;
  unsigned region = 0;       // Of a named array, unless the access was skipped.
  std::int64_t offset = 0;   // In bytes.
  std::int64_t element = 0;  // May lie outside the array if the access was skipped.
  Scalar scalar = Scalar::i32;
  Bits bits = 0;      // What was really loaded or stored; for an atomic, the new value.
  Bits old_bits = 0;  // For an atomic.
  bool skipped = false;
  // A load that saw another value than the replayed cell holds: the trace lacks the write, or its order.
  bool differs = false;

  bool operator==(const Access&) const = default;
};

class MemoryHistory {
 public:
  explicit MemoryHistory(const Replay& replay);
  MemoryHistory(const MemoryHistory&) = delete;
  MemoryHistory& operator=(const MemoryHistory&) = delete;
  ~MemoryHistory();

  // A binary search, once the index is built. `field` is into the array's Layout::fields.
  [[nodiscard]] Cell cell(std::uint32_t step, const ArrayId& array, std::uint64_t element,
                          std::uint32_t field = 0) const;

  // What the threads of one block do to named arrays in a step, in order.
  [[nodiscard]] std::vector<Access> accesses(std::uint32_t step, std::uint64_t block) const;

  // Indexes are built on first use. This builds the large ones now, so that no later call takes long.
  void prepare() const;

 private:
  class Indexes;
  const Replay& replay_;
  std::unique_ptr<Indexes> indexes_;
};

// The cell of a named array that is exactly the `size` bytes at `address`, if there is one, as `block` sees
// it.
std::optional<Cell> cell_at(const Replay& replay, std::uint32_t step, std::uint64_t block, Address address,
                            std::uint32_t size);

}  // namespace warpwalk::replay
