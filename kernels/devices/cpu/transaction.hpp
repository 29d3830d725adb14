// What a run of blocks would do to global memory, kept aside while other threads read that memory.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/compiler/lower/program.hpp"
#include "kernels/devices/cpu/undo_log.hpp"

namespace warpwalk::cpu {

// A blind use is an atomic whose result the kernel ignores. It can wait until the transaction is applied.
enum class Use : std::uint8_t { load, store, atomic, blind };

struct DeferredAtomic {
  const lower::Instruction* instruction = nullptr;
  Address address = 0;
  Bits order = 0;
  // The operand and the compared value, which applying the transaction replaces with the new and the old
  // value.
  Bits given = 0;
  Bits found = 0;
  ThreadAtSite at;
  Bits operand = given;
};

// Each is used by one thread at a time, and has cache lines of its own.
class alignas(64) Transaction {
 public:
  static constexpr std::uint32_t line_bytes = 64;

  explicit Transaction(std::vector<DeviceArray>& arrays) : arrays_(arrays) {}

  void clear();

  // Keeps what the next 32 calls of cell() give in place. False if the transaction has grown too large.
  bool make_room();

  // The transaction's copy of some bytes within one line. Null if their value awaits a deferred atomic.
  std::uint8_t* cell(std::uint32_t array, std::uint64_t offset, std::uint32_t size, Use use) {
    const Bits key = (Bits{array} << 32) | (offset / line_bytes);
    if (lines_.empty() || lines_[latest_].key != key) latest_ = find_or_add(key);
    Line& line = lines_[latest_];
    const Bits bytes = (~Bits{0} >> (line_bytes - size)) << (offset % line_bytes);
    if (use == Use::blind) {
      line.awaited |= bytes;
    } else if ((line.awaited & bytes) != 0) {
      return nullptr;
    }
    if (use == Use::load || use == Use::atomic) line.read |= bytes & ~line.written;
    if (use == Use::store || use == Use::atomic) line.written |= bytes;
    return line.now.data() + (offset % line_bytes);
  }

  void defer(const DeferredAtomic& atomic) { deferred_.push_back(atomic); }
  [[nodiscard]] std::span<const DeferredAtomic> deferred() const { return deferred_; }

  // Whether memory still holds every byte that was read, so that running the blocks now would do the same.
  [[nodiscard]] bool is_current() const;

  void apply(UndoLog& undo);

 private:
  struct Line {
    explicit Line(Bits place) : key(place) {}

    Bits key;
    // A bit for each byte.
    Bits read = 0;
    Bits written = 0;
    Bits awaited = 0;
    std::array<std::uint8_t, line_bytes> now;
    std::array<std::uint8_t, line_bytes> before;

    [[nodiscard]] std::uint32_t array() const { return static_cast<std::uint32_t>(key >> 32); }
    [[nodiscard]] std::uint64_t start() const { return (key & 0xffffffff) * line_bytes; }
  };

  std::uint32_t& slot_for(Bits key);
  std::uint32_t find_or_add(Bits key);

  std::vector<DeviceArray>& arrays_;
  std::vector<Line> lines_;
  std::vector<std::uint32_t> slots_;  // A hash table of positions in `lines_`, at most half full.
  std::uint32_t latest_ = 0;
  std::vector<DeferredAtomic> deferred_;  // By rising order.
};

}  // namespace warpwalk::cpu
