#include "kernels/programs/host_watch.hpp"

#include <algorithm>

#include "kernels/system/files.hpp"

namespace warpwalk::programs {

using protocol::AccessKind;
using protocol::Location;

HostBuffer HostWatch::buffer_at(std::uint64_t address) {
  const Location location = program_.locate(address);
  if (location.part == Location::Part::heap) return {location.base + location.size - address};
  HostBuffer buffer;
  if (location.part == Location::Part::unknown) return buffer;
  if (!variables_) variables_ = read_host_variables(system::read_file(executable_));
  // Variables of different blocks may share their bytes, so the largest is taken.
  for (const HostVariable& variable : *variables_) {
    const std::uint64_t into = address - (location.base + variable.offset);
    const bool is_here = location.part == Location::Part::stack ? variable.is_live_at(location.instruction)
                                                                : variable.end_instruction == 0;
    if (is_here && into < variable.size && variable.size - into > buffer.room)
      buffer = {variable.size - into, variable};
  }
  return buffer;
}

void HostWatch::watch_uncopied(std::uint64_t address, std::uint64_t size, const HostBuffer& buffer) {
  program_.mark(address, size, protocol::marks::uncopied);
  if (buffer.variable && buffer.variable->end_instruction != 0)
    uncopied_on_stack_[address + size] = {address, *buffer.variable};
}

// Marks on the stack outlive their variable, and then lie on another's bytes.
bool HostWatch::is_out_of_scope(const protocol::Access& access) const {
  return std::any_of(
      uncopied_on_stack_.upper_bound(access.address), uncopied_on_stack_.end(), [&](const auto& entry) {
        const HostVariable& variable = entry.second.second;
        return entry.second.first <= access.address &&
               std::ranges::none_of(access.callers,
                                    [&](std::uint64_t caller) { return variable.is_live_at(caller); });
      });
}

void HostWatch::watch(const MemoryRange& range, bool is_written) {
  using namespace protocol::marks;
  if ((range.kind != MemoryKind::pinned && range.kind != MemoryKind::managed) || range.bytes() == 0) return;
  const Use use{memory_.host_address(range), range.end() - range.offset,
                static_cast<std::uint8_t>(is_written ? in_use | being_written : in_use),
                calls_.back().stream};
  program_.mark(use.address, use.size, use.marks);
  unfinished_[use] = static_cast<std::uint32_t>(calls_.size() - 1);
}

void HostWatch::release(bool everything) {
  ByteRange released;
  std::erase_if(unfinished_, [&](const auto& entry) {
    const auto& [use, call] = entry;
    if (!everything && !order_.is_awaited(call)) return false;
    program_.unmark(use.address, use.size, use.marks);
    released.add({use.address, use.address + use.size});
    return true;
  });
  for (const auto& [use, call] : unfinished_) {
    if (use.address < released.end && released.first < use.address + use.size)
      program_.mark(use.address, use.size, use.marks);
  }
}

void HostWatch::follow_last_call() {
  const auto index = static_cast<std::uint32_t>(calls_.size() - 1);
  const HostCall& call = calls_[index];
  if (is_lost_) return;
  order_.take(index);
  if (!was_made(call)) return;
  if (blocking_of(call) != Blocking::not_at_all) release(false);
  if (order_.is_awaited(index)) return;
  if (call.kind == HostCallKind::copy) watch(call.source, false);
  if (call.kind == HostCallKind::copy || call.kind == HostCallKind::set) watch(call.target, true);
  if (call.kind != HostCallKind::launch) return;
  last_launch_ = index;
  for (const std::uint32_t array : memory_.reachable_from(call.arrays))
    watch({memory_[array].kind, array, 0, memory_[array].array.size}, true);
}

void HostWatch::lose_track() {
  is_lost_ = true;
  release(true);
}

std::optional<HostCall> HostWatch::entry_for(const protocol::Access& access) {
  using enum HostCallKind;
  if (access.kind == AccessKind::clock) {
    if (is_lost_ || ++clock_readings_ > most_entries) return std::nullopt;
    reads_clock_early_ = reads_clock_early_ || (last_launch_ && !order_.is_awaited(*last_launch_));
    return HostCall{
        .kind = read_clock, .detail = std::to_string(access.address), .is_async = access.size != 0};
  }
  // By AccessKind.
  constexpr std::array kinds{host_read,    host_write, host_poll, use_unwritten,
                             use_uncopied, host_read,  host_write};
  if (access.kind > AccessKind::write_past_end || access.size == 0 || access.rows == 0) return std::nullopt;
  if (access.kind == AccessKind::use_uncopied && is_out_of_scope(access)) return std::nullopt;
  const bool is_past_end = access.kind >= AccessKind::read_past_end;
  const HostCallKind kind = kinds.at(static_cast<std::size_t>(access.kind));
  MemoryRange range = is_past_end ? memory_.resolve_past_end(access.address, access.size)
                                  : memory_.resolve(access.address, access.size);
  if (range.array == no_index && kind < use_unwritten) return std::nullopt;
  // A run may go on into whatever lies next in memory.
  if (range.array != no_index && !is_past_end) {
    const std::uint64_t size = memory_[range.array].array.size;
    if (range.offset >= size) return std::nullopt;
    range.size = std::min(range.size, size - range.offset);
    if (access.pitch != 0)
      range.rows = std::min(access.rows, 1 + ((size - range.offset - range.size) / access.pitch));
  } else if (!is_past_end) {
    range.rows = access.rows;
  }
  if (range.rows > 1) range.pitch = access.pitch;
  if (range.rows > 1 && range.size >= range.pitch)
    range = {range.kind, range.array, range.offset, range.end() - range.offset};
  if (++accesses_ > most_entries && kind < use_unwritten && !is_past_end) return std::nullopt;
  if (accesses_ > 2 * most_entries) return std::nullopt;
  return HostCall{.kind = kind, .target = range};
}

}  // namespace warpwalk::programs
