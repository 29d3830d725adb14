// Allocating and freeing, and questions about pointers.
#include "kernels/runtime/session.hpp"

namespace warpwalk::runtime {
namespace {

using enum HostCallKind;

constexpr std::uint64_t pitch_alignment = 512;

void allocate_as(const Served& call, MemoryKind kind, std::uint64_t size) {
  ProgramMemory& memory = call.session.memory;
  expect(call[0] != 0, cudaErrorInvalidValue, Misuse::bad_pointer);
  call.record.target.size = size;
  if (size == 0) return call.answer(0, Address{0});
  const std::uint32_t array = memory.allocate(kind, size, call.record.site);
  call.record.target = {kind, array, 0, size};
  call.answer(0, memory.pointer_to(array));
}

void allocate_pitched(const Served& call) {
  const std::uint64_t pitch = (call[2] + pitch_alignment - 1) / pitch_alignment * pitch_alignment;
  std::uint64_t size = 0;
  expect(!__builtin_mul_overflow(pitch, call[3], &size), cudaErrorMemoryAllocation);
  allocate_as(call, MemoryKind::device, size);
  call.answer(1, pitch);
  if (size != 0) call.session.memory[call.record.target.array].pitch = pitch;
}

void take_stream(const Served& call, std::size_t argument) {
  call.record.is_async = true;
  call.record.stream = call.session.stream_number(call[argument]);
}

void release(const Served& call, bool of_host, Origin origin = Origin::allocated) {
  ProgramMemory& memory = call.session.memory;
  if (call[0] == 0) {
    call.record.kind = other;
    return;
  }
  MemoryRange& target = call.record.target = memory.resolve(call[0], 0);
  const cudaError_t error =
      origin == Origin::registered ? cudaErrorHostMemoryNotRegistered : cudaErrorInvalidValue;
  expect(target.array != no_index, error, of_host ? Misuse::bad_pointer : Misuse::host_pointer);
  const Allocation& allocation = memory[target.array];
  target.size = allocation.array.size;
  expect(allocation.is_live, error, Misuse::freed_memory);
  expect(
      target.offset == 0 && allocation.origin == origin && (allocation.kind == MemoryKind::pinned) == of_host,
      error, Misuse::bad_pointer);
  if (!call.record.is_async) call.session.wait();
  memory.free(target.array);
}

void register_host(const Served& call) {
  ProgramMemory& memory = call.session.memory;
  expect(call[0] != 0 && call[1] != 0);
  const MemoryKind kind = memory.resolve(call[0], 0).kind;
  expect(kind == MemoryKind::pageable,
         kind == MemoryKind::pinned ? cudaErrorHostMemoryAlreadyRegistered : cudaErrorInvalidValue);
  call.record.target = {MemoryKind::pinned, memory.register_host(call[0], call[1]), 0, call[1]};
}

Address on_device(const MemoryRange& range) {
  return address_in(first_device_region + range.array, static_cast<long>(range.offset));
}

void get_device_pointer(const Served& call) {
  const MemoryRange range = call.session.memory.resolve(call[1], 0);
  expect(range.kind == MemoryKind::pinned || range.kind == MemoryKind::managed, cudaErrorInvalidValue,
         Misuse::bad_pointer);
  call.answer(0, on_device(range));
}

void get_pointer_attributes(const Served& call) {
  const MemoryRange range = call.session.memory.resolve(call[1], 0);
  cudaPointerAttributes attributes{.type = cudaMemoryTypeUnregistered, .device = cudaInvalidDeviceId};
  if (range.kind != MemoryKind::device) attributes.hostPointer = std::bit_cast<void*>(call[1]);
  if (range.array != no_index && call.session.memory[range.array].is_live) {
    attributes.type = range.kind == MemoryKind::device   ? cudaMemoryTypeDevice
                      : range.kind == MemoryKind::pinned ? cudaMemoryTypeHost
                                                         : cudaMemoryTypeManaged;
    attributes.device = 0;
    attributes.devicePointer = std::bit_cast<void*>(on_device(range));
  }
  call.answer(0, attributes);
}

void name_managed(const Served& call) {
  const MemoryRange& target = call.record.target = call.session.memory.resolve(call[0], call[1]);
  expect(target.kind == MemoryKind::managed, cudaErrorInvalidValue, Misuse::bad_pointer);
  const Allocation& allocation = call.session.memory[target.array];
  expect(allocation.is_live, cudaErrorInvalidValue, Misuse::freed_memory);
  expect(target.size <= allocation.array.size && target.end() <= allocation.array.size, cudaErrorInvalidValue,
         Misuse::overrun);
}

void reset_device(const Served& call) {
  Session& session = call.session;
  session.unseen_error = session.sticky_error = cudaSuccess;
  session.wait();
  for (std::uint32_t array = 0; array < session.memory.count(); ++array) {
    if (session.memory[array].is_live && session.memory[array].origin != Origin::variable)
      session.memory.free(array);
  }
  session.modules.reset();
  for (Event& event : session.events) event.is_live = false;
  for (Stream& stream : session.streams) stream.is_live = false;
}

}  // namespace

Handlers memory_handlers() {
  const auto allocate_pinned = [](const Served& call) { allocate_as(call, MemoryKind::pinned, call[1]); };
  return {
      {"cudaMalloc", {allocate, [](const Served& call) { allocate_as(call, MemoryKind::device, call[1]); }}},
      {"cudaMallocAsync",
       {allocate,
        [](const Served& call) {
          take_stream(call, 2);
          allocate_as(call, MemoryKind::device, call[1]);
        }}},
      {"cudaMallocPitch", {allocate, allocate_pitched}},
      {"cudaMallocHost", {allocate, allocate_pinned}},
      {"cudaHostAlloc", {allocate, allocate_pinned}},
      {"cudaMallocManaged",
       {allocate, [](const Served& call) { allocate_as(call, MemoryKind::managed, call[1]); }}},
      {"cudaHostRegister", {allocate, register_host}},
      {"cudaFree", {HostCallKind::free, [](const Served& call) { release(call, false); }}},
      {"cudaFreeAsync",
       {HostCallKind::free,
        [](const Served& call) {
          take_stream(call, 1);
          release(call, false);
        }}},
      {"cudaFreeHost", {HostCallKind::free, [](const Served& call) { release(call, true); }}},
      {"cudaHostUnregister",
       {HostCallKind::free, [](const Served& call) { release(call, true, Origin::registered); }}},
      {"cudaHostGetDevicePointer", {other, get_device_pointer}},
      {"cudaPointerGetAttributes", {other, get_pointer_attributes}},
      {"cudaMemGetInfo",
       {other,
        [](const Served& call) {
          if (call[0] != 0) call.answer(0, call.session.memory.available_bytes());
          if (call[1] != 0) call.answer(1, call.session.device.memory_bytes());
        }}},
      {"cudaGetSymbolAddress",
       {other,
        [](const Served& call) {
          call.answer(0, call.session.memory.pointer_to(call.session.modules.variable(call[1])));
        }}},
      {"cudaGetSymbolSize",
       {other,
        [](const Served& call) {
          call.answer(0, call.session.memory[call.session.modules.variable(call[1])].array.size);
        }}},
      {"cudaMemPrefetchAsync",
       {prefetch,
        [](const Served& call) {
          take_stream(call, 4);
          name_managed(call);
        }}},
      {"cudaMemAdvise", {other, name_managed}},
      {"cudaDeviceReset", {.kind = reset, .serve = reset_device, .outlives_failure = true}},
  };
}

}  // namespace warpwalk::runtime
