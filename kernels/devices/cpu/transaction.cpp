#include "kernels/devices/cpu/transaction.hpp"

#include <cstring>
#include <utility>

#include "kernels/devices/atomic_rule.hpp"

namespace warpwalk::cpu {
namespace {

constexpr std::size_t least_slots = 256;
// Each is 40 MB.
constexpr std::size_t max_lines = std::size_t{1} << 18;
constexpr std::size_t max_deferred = std::size_t{1} << 20;

template <typename Visit>
void for_each_byte(Bits bytes, Visit visit) {
  for (; bytes != 0; bytes &= bytes - 1) visit(static_cast<std::size_t>(std::countr_zero(bytes)));
}

}  // namespace

void Transaction::clear() {
  if (!lines_.empty()) std::ranges::fill(slots_, no_index);
  lines_.clear();
  deferred_.clear();
}

bool Transaction::make_room() {
  if (2 * (lines_.size() + warp_size) > slots_.size()) {
    slots_.assign(std::max(least_slots, 2 * slots_.size()), no_index);
    lines_.reserve(slots_.size() / 2);
    for (std::uint32_t k = 0; k < lines_.size(); ++k) slot_for(lines_[k].key) = k;
  }
  return lines_.size() + (std::size_t{2} * warp_size) < max_lines && deferred_.size() < max_deferred;
}

std::uint32_t& Transaction::slot_for(Bits key) {
  for (Bits at = (key * 0x9e3779b97f4a7c15) >> 32;; ++at) {
    std::uint32_t& slot = slots_[at & (slots_.size() - 1)];
    if (slot == no_index || lines_[slot].key == key) return slot;
  }
}

std::uint32_t Transaction::find_or_add(Bits key) {
  std::uint32_t& slot = slot_for(key);
  if (slot != no_index) return slot;
  slot = static_cast<std::uint32_t>(lines_.size());
  Line& line = lines_.emplace_back(key);
  const Bytes& bytes = arrays_[line.array()].contents.bytes;
  const std::uint8_t* home = bytes.data() + line.start();
  if (const std::uint64_t left = bytes.size() - line.start(); left >= line_bytes) {
    std::memcpy(line.before.data(), home, line_bytes);
  } else {
    std::memcpy(line.before.data(), home, left);
  }
  line.now = line.before;
  return slot;
}

bool Transaction::is_current() const {
  return std::ranges::all_of(lines_, [&](const Line& line) {
    if (line.read == 0) return true;
    const std::uint8_t* home = arrays_[line.array()].contents.bytes.data() + line.start();
    if (line.read == ~Bits{0}) return std::memcmp(home, line.before.data(), line_bytes) == 0;
    bool same = true;
    for_each_byte(line.read, [&](std::size_t k) { same = same && home[k] == line.before[k]; });
    return same;
  });
}

void Transaction::apply(UndoLog& undo) {
  for (const Line& line : lines_) {
    if ((line.written | line.awaited) != 0) undo.save(line.array(), line.start(), 1);
    Contents& contents = arrays_[line.array()].contents;
    std::uint8_t* home = contents.bytes.data() + line.start();
    std::uint8_t* marks = contents.written.empty() ? nullptr : contents.written.data() + line.start();
    if (line.written == ~Bits{0}) {
      std::memcpy(home, line.now.data(), line_bytes);
      if (marks != nullptr) std::memset(marks, 1, line_bytes);
      continue;
    }
    for_each_byte(line.written, [&](std::size_t k) {
      home[k] = line.now[k];
      if (marks != nullptr) marks[k] = 1;
    });
  }
  // Nothing else touched a cell after one of these did, so they may all come last.
  for (DeferredAtomic& atomic : deferred_) {
    DeviceArray& array = arrays_[region_of(atomic.address) - first_device_region];
    const auto offset = static_cast<std::uint64_t>(offset_of(atomic.address));
    const std::uint32_t size = size_of(atomic.instruction->type);
    const Bits compared = std::exchange(atomic.found, read_bits(array.contents.bytes, offset, size));
    atomic.given =
        devices::apply_atomic(*atomic.instruction, array.space, atomic.found, atomic.given, compared);
    write_bits(array.contents.bytes, offset, size, atomic.given);
    if (!array.contents.written.empty()) std::memset(array.contents.written.data() + offset, 1, size);
  }
}

}  // namespace warpwalk::cpu
