// Copying and filling memory.
#include <algorithm>
#include <span>

#include "kernels/programs/runtime_state.hpp"

namespace warpwalk::programs {
namespace {

constexpr std::uint64_t more_than_any_memory = std::uint64_t{1} << 40;

MemoryRange rows_at(const CallResult& call, std::uint64_t address, std::uint64_t pitch, std::uint64_t width,
                    std::uint64_t rows) {
  MemoryRange range = call.runtime.memory.resolve(address, width);
  range.rows = rows;
  range.pitch = pitch;
  return range;
}

MemoryRange symbol_at(const CallResult& call, std::uint64_t symbol, std::uint64_t offset,
                      std::uint64_t size) {
  const std::uint32_t array = call.runtime.modules.variable(symbol);
  return {call.runtime.memory[array].kind, array, offset, size};
}

void check_range(const CallResult& call, const MemoryRange& range) {
  const std::uint64_t largest =
      std::max({range.size, range.pitch, range.array == no_index ? 0 : range.offset});
  expect(
      largest < more_than_any_memory && range.rows < more_than_any_memory / std::max(range.pitch, range.size),
      cudaErrorInvalidValue, Misuse::overrun);
  if (range.array == no_index) return expect(range.offset != 0, cudaErrorInvalidValue, Misuse::bad_pointer);
  call.runtime.memory.expect_usable(range);
}

void check_direction(const HostCall& record, std::uint64_t kind) {
  constexpr std::array names{"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice", "cudaMemcpyDeviceToHost",
                             "cudaMemcpyDeviceToDevice"};
  expect(kind <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  if (kind == cudaMemcpyDefault) return;
  // CUDA knows its own pointers, and objects only where it is told that one of the host's is the device's.
  const bool to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  const bool from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  const bool target_is_hosts = record.target.kind == MemoryKind::pageable;
  const bool source_is_hosts = record.source.kind == MemoryKind::pageable;
  if ((to_device && target_is_hosts) || (from_device && source_is_hosts)) {
    throw Failure{cudaErrorInvalidValue,
                  target_is_hosts && source_is_hosts ? Misuse::host_pointer : Misuse::wrong_direction,
                  names.at(kind)};
  }
}

// CUDA cannot tell where a host buffer ends, so the call succeeds. It stops at that end, to spare what
// follows.
HostBuffer fit_to_buffer(const CallResult& call, MemoryRange& side, MemoryRange& other) {
  if (side.kind == MemoryKind::pinned) return {call.runtime.memory[side.array].array.size - side.offset};
  if (side.kind != MemoryKind::pageable) return {};
  const HostBuffer buffer = call.runtime.host.buffer_at(side.offset);
  call.record.host_buffer_size = buffer.room;
  if (buffer.room == 0 || buffer.room >= side.end() - side.offset) return buffer;
  call.record.misuse = Misuse::overrun;
  call.record.detail = std::to_string(buffer.room);
  other.size = side.size = std::min(side.size, buffer.room);
  other.rows = side.rows = side.rows == 1 ? 1 : 1 + ((buffer.room - side.size) / side.pitch);
  return buffer;
}

// As when it is given &pointer or &vector. An array's stale contents can look the same, so this is no
// failure.
bool holds_heap_address(const CallResult& call, const HostBuffer& buffer) {
  const MemoryRange& target = call.record.target;
  if (target.kind != MemoryKind::pageable || target.size <= sizeof(Address) ||
      (buffer.room != 0 && (!buffer.variable || buffer.room < sizeof(Address))))
    return false;
  ProgramProcess& program = call.runtime.program;
  const Address held = read_bits(program.read(target.offset, sizeof(Address)), 0, sizeof(Address));
  const protocol::Location block = program.locate(held);
  return block.base == held && block.size >= target.size;
}

// Whether the host has put values of its own past the end of a copy back, other than the array's input. Its
// earlier writes were not watched, but memory that it never filled is full of zeros, or strewn with them.
bool rest_has_own_values(const CallResult& call, const Allocation& source) {
  constexpr std::uint64_t elements_for_each_zero = 8;
  ProgramMemory& memory = call.runtime.memory;
  const MemoryRange& target = call.record.target;
  const std::uint32_t element = source.array.element.size;
  if (target.size % element != 0 || memory.host_address(target) == source.copied_from) return false;
  const Bytes rest =
      memory.read({target.kind, target.array, target.end(), source.array.size - target.size}).bytes;
  std::uint64_t zeros = 0;
  for (std::size_t at = 0; at + element <= rest.size(); at += element) {
    if (std::ranges::count(std::span(rest).subspan(at, element), 0) == element) ++zeros;
  }
  return zeros * elements_for_each_zero <= rest.size() / element;
}

// A size that may be a count of elements or a pointer's size is a mistake if the host reads the rest.
void watch_rest(const CallResult& call, const HostBuffer& buffer) {
  const MemoryRange& source = call.record.source;
  if (is_on_host(source) || source.offset != 0 || source.rows != 1) return;
  const Array& array = call.runtime.memory[source.array].array;
  if (source.size < array.size && buffer.room >= array.size &&
      (source.size == array.length() || source.size == sizeof(Address)) &&
      !rest_has_own_values(call, call.runtime.memory[source.array])) {
    call.runtime.host.watch_uncopied(call.runtime.memory.host_address(call.record.target) + source.size,
                                     array.size - source.size, buffer);
  }
}

// A variable starts as zeros, so a kernel that reads past a short copy to one reads nothing that is
// unwritten.
bool leaves_values_behind(const CallResult& call, const HostBuffer& buffer) {
  ProgramMemory& memory = call.runtime.memory;
  const MemoryRange& target = call.record.target;
  if (target.array == no_index || memory[target.array].origin != Origin::variable) return false;
  const Array& array = memory[target.array].array;
  if (target.offset != 0 || target.rows != 1 || buffer.room != array.size || target.size >= array.size ||
      (target.size != array.length() && target.size != sizeof(Address)))
    return false;
  const auto is_zero_after = [&](const MemoryRange& range) {
    const Contents rest = memory.read({range.kind, range.array, range.end(), array.size - range.size});
    return std::ranges::all_of(rest.bytes, [](std::uint8_t byte) { return byte == 0; });
  };
  return is_zero_after(target) && !is_zero_after(call.record.source);
}

void note_unwritten(HostCall& record, const Bytes& written) {
  const auto first = std::ranges::find(written, 0);
  if (first == written.end()) return;
  const auto index = static_cast<std::uint64_t>(first - written.begin());
  const MemoryRange& source = record.source;
  record.unwritten_bytes = static_cast<std::uint64_t>(std::count(first, written.end(), 0));
  record.first_unwritten = source.offset + (index / source.size * source.pitch) + (index % source.size);
}

// False if there is nothing to do. Only a call's Async form has the argument that names a stream.
bool begin(const CallResult& call, std::size_t stream_argument) {
  if (call.record.function.ends_with("Async")) call.take_stream(stream_argument);
  return call.record.target.size != 0 && call.record.target.rows != 0;
}

void check_pitch(const MemoryRange& range, cudaError_t error) {
  expect(range.size <= range.pitch || (range.rows == 1 && range.pitch == 0), "a row is wider than its pitch",
         range.rows == 1 ? cudaErrorInvalidValue : error);
}

void copy_between(const CallResult& call, MemoryRange target, MemoryRange source, std::uint64_t kind,
                  std::size_t stream_argument) {
  call.record.target = target;
  call.record.source = source;
  if (!begin(call, stream_argument)) return;
  check_pitch(target, cudaErrorInvalidPitchValue);
  check_pitch(source, cudaErrorInvalidPitchValue);
  check_range(call, target);
  check_range(call, source);
  check_direction(call.record, kind);
  if (!call.record.is_async) call.runtime.wait();
  call.record.checks.leaves_values_behind = leaves_values_behind(call, fit_to_buffer(call, source, target));
  const HostBuffer buffer = fit_to_buffer(call, target, source);
  call.record.overwrites_pointer = holds_heap_address(call, buffer);
  Contents contents = call.runtime.memory.read(source);
  note_unwritten(call.record, contents.written);
  if (call.record.unwritten_bytes == 0) contents.written = Bytes();
  ProgramMemory& memory = call.runtime.memory;
  memory.write(target, std::move(contents));
  if (source.kind != MemoryKind::device && target.kind != MemoryKind::device && source.rows == 1)
    call.runtime.program.copy_marks(memory.host_address(target), memory.host_address(source), source.size);
  if (!is_on_host(target) && is_on_host(source))
    memory[target.array].copied_from = memory.host_address(source);
  watch_rest(call, buffer);
}

void fill(const CallResult& call, const MemoryRange& target, std::uint64_t value,
          std::size_t stream_argument) {
  call.record.target = target;
  if (value != 0) call.record.detail = std::to_string(static_cast<int>(value));
  if (!begin(call, stream_argument)) return;
  check_pitch(target, cudaErrorInvalidValue);
  check_range(call, target);
  expect(target.array != no_index, cudaErrorInvalidValue, Misuse::host_pointer);
  if (!call.record.is_async && target.kind != MemoryKind::device) call.runtime.wait();
  call.runtime.memory.write(target, {Bytes(target.bytes(), static_cast<std::uint8_t>(value))});
}

void copy_row(const CallResult& call) {
  const ProgramMemory& memory = call.runtime.memory;
  copy_between(call, memory.resolve(call[0], call[2]), memory.resolve(call[1], call[2]), call[3], 4);
}

void copy_rows(const CallResult& call) {
  copy_between(call, rows_at(call, call[0], call[1], call[4], call[5]),
               rows_at(call, call[2], call[3], call[4], call[5]), call[6], 7);
}

void check_symbol_direction(const CallResult& call, cudaMemcpyKind usual) {
  const bool is_allowed =
      call[4] == usual || call[4] == cudaMemcpyDeviceToDevice || call[4] == cudaMemcpyDefault;
  expect(is_allowed, cudaErrorInvalidMemcpyDirection);
}

void copy_to_symbol(const CallResult& call) {
  check_symbol_direction(call, cudaMemcpyHostToDevice);
  copy_between(call, symbol_at(call, call[0], call[3], call[2]),
               call.runtime.memory.resolve(call[1], call[2]), call[4], 5);
}

void copy_from_symbol(const CallResult& call) {
  check_symbol_direction(call, cudaMemcpyDeviceToHost);
  copy_between(call, call.runtime.memory.resolve(call[0], call[2]),
               symbol_at(call, call[1], call[3], call[2]), call[4], 5);
}

void fill_row(const CallResult& call) {
  fill(call, call.runtime.memory.resolve(call[0], call[2]), call[1], 3);
}

void fill_rows(const CallResult& call) {
  // Unlike a copy, it ignores the pitch of a single row.
  fill(call, rows_at(call, call[0], call[4] == 1 ? 0 : call[1], call[3], call[4]), call[2], 5);
}

}  // namespace

Handlers copy_handlers() {
  using enum HostCallKind;
  return {{"cudaMemcpy", {copy, copy_row}},
          {"cudaMemcpyAsync", {copy, copy_row}},
          {"cudaMemcpy2D", {copy, copy_rows}},
          {"cudaMemcpy2DAsync", {copy, copy_rows}},
          {"cudaMemcpyToSymbol", {copy, copy_to_symbol}},
          {"cudaMemcpyToSymbolAsync", {copy, copy_to_symbol}},
          {"cudaMemcpyFromSymbol", {copy, copy_from_symbol}},
          {"cudaMemcpyFromSymbolAsync", {copy, copy_from_symbol}},
          {"cudaMemset", {set, fill_row}},
          {"cudaMemsetAsync", {set, fill_row}},
          {"cudaMemset2D", {set, fill_rows}},
          {"cudaMemset2DAsync", {set, fill_rows}}};
}

}  // namespace warpwalk::programs
