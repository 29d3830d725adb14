#include "kernels/programs/program_memory.hpp"

#include <algorithm>
#include <cstring>

#include "kernels/base/error.hpp"
#include "kernels/programs/failure.hpp"
#include "messages/program_runs.hpp"

namespace warpwalk::programs {
namespace {

// From this region up to the end of the host's address space lie its own code, heap and stack.
constexpr unsigned first_crowded_region = 340;
constexpr unsigned first_region_past_host = 512;
constexpr std::int64_t farthest_overrun = std::int64_t{1} << 36;
// Mapped after managed and pinned memory, so that the host's overrun is seen and does no harm.
constexpr std::uint64_t guard_bytes = 4096;
constexpr std::uint64_t largest_card_bytes = std::uint64_t{512} << 30;

static_assert(protocol::filler == unwritten_byte);

// Libraries write managed memory unseen, so a word that still has the filler counts as unwritten. Four such
// bytes are a fair part of an image, so bytes are judged only all together.
Bytes written_map(const Bytes& bytes, const Contents& before, const Layout& element) {
  const std::size_t word = element.size == 1 ? bytes.size() : 4;
  Bytes written(bytes.size(), 1);
  bool any_unwritten = false;
  for (std::size_t at = 0; at + word <= bytes.size(); at += word) {
    const auto is_filler = [](std::uint8_t byte) { return byte == unwritten_byte; };
    if (!std::all_of(&bytes[at], &bytes[at] + word, is_filler) || before.is_written(at)) continue;
    std::fill_n(&written[at], word, 0);
    any_unwritten = true;
  }
  return any_unwritten ? written : Bytes();
}

ByteRange differing(const Bytes& now, const Bytes& before) {
  if (now.size() != before.size()) return {0, now.size()};
  if (now == before) return {};
  const auto first = std::ranges::mismatch(now, before).in1;
  const auto last = std::mismatch(now.rbegin(), now.rend(), before.rbegin()).first;
  return {static_cast<std::uint64_t>(first - now.begin()), static_cast<std::uint64_t>(now.rend() - last)};
}

bool may_hold_pointers(const Allocation& allocation) {
  const Layout& element = allocation.array.element;
  return std::ranges::any_of(element.fields, [&](const Field& field) {
    const bool could_hide_one =
        element.size == 1 || field.scalar == Scalar::u64 || field.scalar == Scalar::i64;
    return field.scalar == Scalar::pointer || (could_hide_one && allocation.was_given_pointers);
  });
}

Array bytes_array(std::uint64_t size) {
  return {.element = layout_of(Scalar::u8), .size = size, .extents = {size}};
}

}  // namespace

std::uint32_t ProgramMemory::add(Allocation allocation) {
  if (count() + first_device_region + 1 >= first_launch_region) throw InputError(msg::too_many_allocations());
  device_.allocate(allocation.array.space, {});
  allocations_.push_back(std::move(allocation));
  return count() - 1;
}

std::uint64_t ProgramMemory::available_bytes() const {
  // A GPU keeps a map of written bytes, and a copy of both for running a launch again.
  const std::uint64_t total = device_.memory_bytes() / (device_.info().kind == DeviceKind::gpu ? 5 : 1);
  return total - std::min(total, live_bytes_);
}

void ProgramMemory::make_room(std::uint32_t array) {
  Allocation& allocation = allocations_[array];
  if (allocation.kind == MemoryKind::device) return device_.renew(array, allocation.array.size);
  allocation.host_address =
      program_.map(address_in(first_device_region + array), allocation.array.size + guard_bytes);
  expect(allocation.host_address != 0, cudaErrorMemoryAllocation);
  program_.mark(allocation.host_address + allocation.array.size, guard_bytes, protocol::marks::past_end);
  by_host_address_[allocation.host_address] = array;
}

std::uint32_t ProgramMemory::allocate(MemoryKind kind, std::uint64_t size, std::uint32_t site) {
  if (size > available_bytes()) {
    // Only a size that some card has room for is held against our limit, and not against the program.
    const bool fits_a_card = size <= largest_card_bytes - std::min(largest_card_bytes, live_bytes_);
    const Message why = msg::memory_offered(device_.info().kind == DeviceKind::gpu,
                                            (available_bytes() + live_bytes_) >> 20, live_bytes_ >> 20);
    throw Failure{cudaErrorMemoryAllocation, Misuse::none, fits_a_card ? why.text() : ""};
  }
  std::uint32_t array = 0;
  if (const auto freed = freed_.find({site, size}); freed != freed_.end()) {
    array = freed_.extract(freed).mapped();
  } else {
    array = add({bytes_array(size), kind, Origin::allocated, site});
  }
  make_room(array);
  if (kind == MemoryKind::managed) {
    write({kind, array, 0, size}, {Bytes(size, unwritten_byte)});
    program_.mark(pointer_to(array), size, protocol::marks::unwritten);
  }
  allocations_[array].is_live = true;
  live_bytes_ += size;
  changes_[array] = {0, size};
  return array;
}

std::uint32_t ProgramMemory::register_host(std::uint64_t address, std::uint64_t size) {
  const auto next = by_host_address_.lower_bound(address);
  expect(next == by_host_address_.end() || next->first - address >= size,
         cudaErrorHostMemoryAlreadyRegistered);
  const std::uint32_t array = add({.array = bytes_array(size),
                                   .kind = MemoryKind::pinned,
                                   .origin = Origin::registered,
                                   .host_address = address});
  by_host_address_[address] = array;
  return array;
}

std::uint32_t ProgramMemory::add_variable(Array array, MemoryKind kind) {
  const std::uint32_t number = add({std::move(array), kind, Origin::variable});
  make_room(number);
  return number;
}

void ProgramMemory::free(std::uint32_t array) {
  Allocation& allocation = allocations_.at(array);
  allocation.is_live = false;
  allocation.on_device = {};
  device_.renew(array, 0);
  by_host_address_.erase(allocation.host_address);
  if (allocation.origin != Origin::allocated) return;
  if (allocation.kind != MemoryKind::device)
    program_.unmap(allocation.host_address, allocation.array.size + guard_bytes);
  live_bytes_ -= allocation.array.size;
  freed_.insert({{allocation.site, allocation.array.size}, array});
}

std::uint64_t ProgramMemory::pointer_to(std::uint32_t array) const {
  const Allocation& allocation = allocations_.at(array);
  return allocation.kind == MemoryKind::device ? address_in(first_device_region + array)
                                               : allocation.host_address;
}

MemoryRange ProgramMemory::resolve(std::uint64_t address, std::uint64_t size) const {
  if (auto above = by_host_address_.upper_bound(address); above != by_host_address_.begin()) {
    const auto [start, array] = *--above;
    if (address - start < allocations_[array].array.size)
      return {allocations_[array].kind, array, address - start, size};
  }
  const unsigned region = region_of(address);
  if (const std::uint32_t array = region - first_device_region; array < count()) {
    const bool is_crowded = region >= first_crowded_region && region < first_region_past_host;
    const std::int64_t reach =
        is_crowded ? static_cast<std::int64_t>(allocations_[array].array.size) : farthest_overrun;
    if (offset_of(address) >= 0 && offset_of(address) <= reach)
      return {allocations_[array].kind, array, static_cast<std::uint64_t>(offset_of(address)), size};
  }
  return {.offset = address, .size = size};
}

MemoryRange ProgramMemory::resolve_past_end(std::uint64_t address, std::uint64_t size) const {
  const auto above = by_host_address_.upper_bound(address);
  if (above == by_host_address_.begin()) return {.offset = address, .size = size};
  const auto [start, array] = *std::prev(above);
  return {allocations_[array].kind, array, address - start, size};
}

void ProgramMemory::expect_usable(const MemoryRange& range) const {
  const Allocation& allocation = allocations_.at(range.array);
  expect(allocation.is_live, cudaErrorInvalidValue, Misuse::freed_memory);
  expect(std::max(range.size, range.end()) <= allocation.array.size, cudaErrorInvalidValue, Misuse::overrun);
}

Contents ProgramMemory::read(const MemoryRange& range) {
  const auto read_row = [&](std::uint64_t start, std::uint64_t size) {
    return range.kind == MemoryKind::device ? device_.read(range.array, range.offset + start, size)
                                            : Contents{program_.read(host_address(range) + start, size)};
  };
  if (range.rows == 1 || range.pitch == range.size) return read_row(0, range.bytes());
  Contents all;
  for (std::uint64_t row = 0; row < range.rows; ++row) {
    const Contents part = read_row(row * range.pitch, range.size);
    all.bytes.insert(all.bytes.end(), part.bytes.begin(), part.bytes.end());
    all.written.insert(all.written.end(), part.written.begin(), part.written.end());
  }
  return all;
}

void ProgramMemory::write(const MemoryRange& range, Contents contents) {
  const auto write_row = [&](std::uint64_t start, Contents row) {
    if (range.kind == MemoryKind::device)
      return device_.write(range.array, range.offset + start, std::move(row));
    const std::uint64_t address = host_address(range) + start;
    program_.write(address, row.bytes.data(), row.bytes.size());
    program_.unmark(address, row.bytes.size(), protocol::marks::stale);
    if (row.written.empty()) return;
    program_.mark(address, row.bytes.size(), protocol::marks::unwritten);
    program_.unmark_written(address, row.bytes.size(), row.written);
  };
  if (range.kind == MemoryKind::device) {
    look_for_pointers(allocations_[range.array], contents.bytes);
    changes_[range.array].add({range.offset, range.end()});
  }
  if (range.rows == 1 || range.pitch == range.size) return write_row(0, std::move(contents));
  for (std::uint64_t row = 0; row < range.rows; ++row) {
    const auto part = [&](const Bytes& bytes) {
      return bytes.empty() ? bytes : Bytes(&bytes[row * range.size], &bytes[row * range.size] + range.size);
    };
    write_row(row * range.pitch, {part(contents.bytes), part(contents.written)});
  }
}

void ProgramMemory::look_for_pointers(Allocation& allocation, const Bytes& bytes) const {
  const std::uint32_t arrays = count();
  for (std::size_t at = 0; at + sizeof(Address) <= bytes.size() && !allocation.was_given_pointers;
       at += sizeof(Address)) {
    Address word = 0;
    std::memcpy(&word, &bytes[at], sizeof word);
    const std::uint32_t array = region_of(word) - first_device_region;
    if (array < arrays && static_cast<std::uint64_t>(offset_of(word)) <= allocations_[array].array.size)
      allocation.was_given_pointers = true;
  }
}

std::vector<std::uint32_t> ProgramMemory::reachable_from(std::vector<std::uint32_t> arrays) const {
  const auto add_those = [&](auto wanted) {
    for (std::uint32_t array = 0; array < count(); ++array) {
      if (wanted(allocations_[array])) arrays.push_back(array);
    }
  };
  add_those([](const Allocation& each) { return each.origin == Origin::variable; });
  if (std::ranges::any_of(arrays,
                          [&](std::uint32_t array) { return may_hold_pointers(allocations_[array]); }))
    add_those([](const Allocation& each) { return each.is_live; });
  std::ranges::sort(arrays);
  arrays.erase(std::ranges::unique(arrays).begin(), arrays.end());
  std::erase_if(arrays, [&](std::uint32_t array) { return !allocations_[array].is_live; });
  return arrays;
}

void ProgramMemory::send_to_device(std::uint32_t array) {
  Allocation& allocation = allocations_.at(array);
  if (allocation.kind == MemoryKind::device) return;
  const std::uint64_t size = allocation.array.size;
  Contents now{program_.read(allocation.host_address, size)};
  const ByteRange changed = differing(now.bytes, allocation.on_device.bytes);
  if (changed.end == 0) return;
  const bool is_new = allocation.on_device.bytes.empty();
  if (is_new) device_.renew(array, size);
  if (allocation.kind == MemoryKind::managed && allocation.origin == Origin::allocated) {
    if (is_new) allocation.on_device.written.resize(size);
    if (!allocation.on_device.written.empty()) {
      now.written = written_map(now.bytes, allocation.on_device, allocation.array.element);
      // A kernel's writes to these would not show in the map.
      program_.unmark_written(allocation.host_address, size, now.written);
    }
  }
  look_for_pointers(allocation, now.bytes);
  changes_[array].add(changed);
  device_.write(array, 0, now);
  allocation.on_device = std::move(now);
}

void ProgramMemory::take_from_device(std::uint32_t array) {
  Allocation& allocation = allocations_.at(array);
  if (allocation.kind == MemoryKind::device) return;
  Contents now = device_.read(array);
  // Only what the kernel changed, since other threads of the host may be writing the rest.
  if (const ByteRange changed = differing(now.bytes, allocation.on_device.bytes); changed.end != 0)
    program_.write(allocation.host_address + changed.first, &now.bytes[changed.first],
                   changed.end - changed.first);
  if (!allocation.on_device.written.empty() && now.written != allocation.on_device.written)
    program_.unmark_written(allocation.host_address, now.bytes.size(), now.written);
  allocation.on_device = std::move(now);
}

}  // namespace warpwalk::programs
