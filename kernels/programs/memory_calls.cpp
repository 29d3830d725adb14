// Allocating and freeing, and questions about pointers.
#include "kernels/base/round_up.hpp"
#include "kernels/programs/runtime_state.hpp"

namespace warpwalk::programs {
namespace {

using enum HostCallKind;

constexpr std::uint64_t pitch_alignment = 512;

void allocate_as(const CallResult& call, MemoryKind kind, std::uint64_t size, bool are_flags_allowed = true) {
  ProgramMemory& memory = call.runtime.memory;
  // A failure leaves it null too.
  call.answer(0, Address{0});
  call.record.target.size = size;
  if (size == 0) return;
  expect_flags(are_flags_allowed);
  const std::uint32_t array = memory.allocate(kind, size, call.record.site);
  memory[array].is_from_pool = call.record.is_async;
  call.record.target = {kind, array, 0, size};
  call.answer(0, memory.pointer_to(array));
}

void allocate_pitched(const CallResult& call) {
  const std::uint64_t width = call[3] == 0 ? 0 : call[2];
  const std::uint64_t pitch = round_up(width, pitch_alignment);
  call.answer(0, Address{0});
  call.answer(1, pitch);
  expect(pitch >= width, "its width is negative or has wrapped round");
  std::uint64_t size = 0;
  expect(!__builtin_mul_overflow(pitch, call[3], &size), cudaErrorMemoryAllocation);
  allocate_as(call, MemoryKind::device, size);
  if (size != 0) call.runtime.memory[call.record.target.array].pitch = pitch;
}

void allocate_pinned(const CallResult& call) {
  constexpr std::uint64_t known = cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined;
  allocate_as(call, MemoryKind::pinned, call[1], (call[2] & ~known) == 0);
}

void allocate_managed(const CallResult& call) {
  allocate_as(call, MemoryKind::managed, call[1],
              call[2] == cudaMemAttachGlobal || call[2] == cudaMemAttachHost);
}

void release(const CallResult& call, bool of_host, Origin origin = Origin::allocated) {
  ProgramMemory& memory = call.runtime.memory;
  const bool unregisters = origin == Origin::registered;
  if (call[0] == 0) {
    call.record.kind = other;
    return expect(!unregisters, cudaErrorInvalidValue, Misuse::bad_pointer);
  }
  MemoryRange& target = call.record.target = memory.resolve(call[0], 0);
  expect(target.array != no_index, unregisters ? cudaErrorHostMemoryNotRegistered : cudaErrorInvalidValue,
         of_host ? Misuse::bad_pointer : Misuse::host_pointer);
  const Allocation& allocation = memory[target.array];
  target.size = allocation.array.size;
  expect(allocation.is_live, cudaErrorInvalidValue, Misuse::freed_memory);
  expect(
      target.offset == 0 && allocation.origin == origin && (allocation.kind == MemoryKind::pinned) == of_host,
      cudaErrorInvalidValue, Misuse::bad_pointer);
  expect(!call.record.is_async || allocation.kind == MemoryKind::device, "managed memory takes cudaFree",
         cudaErrorNotSupported);
  call.record.is_async = call.record.is_async || allocation.is_from_pool;
  if (!call.record.is_async) call.runtime.wait();
  memory.free(target.array);
}

void register_host(const CallResult& call) {
  ProgramMemory& memory = call.runtime.memory;
  constexpr std::uint64_t known =
      cudaHostRegisterPortable | cudaHostRegisterMapped | cudaHostRegisterIoMemory | cudaHostRegisterReadOnly;
  expect(call[0] != 0 && call[1] != 0);
  expect_flags((call[2] & ~known) == 0);
  if (const std::uint32_t array = memory.resolve(call[0], 0).array; array != no_index) {
    expect(memory[array].origin == Origin::registered, "that memory is CUDA's own");
    throw Failure{cudaErrorHostMemoryAlreadyRegistered};
  }
  call.record.target = {MemoryKind::pinned, memory.register_host(call[0], call[1]), 0, call[1]};
}

// Pageable too for an address that is only near an array, or in a freed one.
MemoryRange pointee_at(const CallResult& call, std::size_t argument) {
  const MemoryRange range = call.runtime.memory.resolve(call[argument], 0);
  if (range.array == no_index) return range;
  const Allocation& allocation = call.runtime.memory[range.array];
  return allocation.is_live && range.offset < allocation.array.size ? range : MemoryRange{};
}

void get_device_pointer(const CallResult& call) {
  call.answer(0, Address{0});
  expect_flags(call[2] == 0);
  const MemoryRange range = pointee_at(call, 1);
  expect(range.kind == MemoryKind::pinned, cudaErrorInvalidValue, Misuse::bad_pointer);
  call.answer(0, device_address(range));
}

void get_pointer_attributes(const CallResult& call) {
  const MemoryRange range = pointee_at(call, 1);
  cudaPointerAttributes attributes{.type = cudaMemoryTypeUnregistered, .device = cudaInvalidDeviceId};
  if (range.kind != MemoryKind::device) attributes.hostPointer = std::bit_cast<void*>(call[1]);
  if (range.kind != MemoryKind::pageable) {
    attributes.type = range.kind == MemoryKind::device   ? cudaMemoryTypeDevice
                      : range.kind == MemoryKind::pinned ? cudaMemoryTypeHost
                                                         : cudaMemoryTypeManaged;
    attributes.device = 0;
    attributes.devicePointer = std::bit_cast<void*>(device_address(range));
  }
  call.answer(0, attributes);
}

// Prefetching, advising and attaching change no result, so they are only checked.
const MemoryRange& name_managed(const CallResult& call) {
  const MemoryRange& target = call.record.target = call.runtime.memory.resolve(call[0], call[1]);
  expect(target.kind == MemoryKind::managed, cudaErrorInvalidValue, Misuse::bad_pointer);
  call.runtime.memory.expect_usable(target);
  return target;
}

void check_hint(const CallResult& call) {
  expect(name_managed(call).size != 0, "its size is 0");
  expect(call[2] >= cudaMemLocationTypeDevice && call[2] <= cudaMemLocationTypeHostNumaCurrent,
         "its location has no type");
}

void prefetch_managed(const CallResult& call) {
  call.take_stream(5);
  check_hint(call);
  expect_flags(call[4] == 0);
  if (call[2] == cudaMemLocationTypeDevice) expect_device(call[3]);
}

void advise(const CallResult& call) {
  check_hint(call);
  const std::uint64_t advice = call[4];
  expect(advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy);
  const bool uses_location =
      advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy;
  expect(!uses_location || call[2] != cudaMemLocationTypeDevice || call[3] == 0, "its location is no device");
}

void attach(const CallResult& call) {
  call.record.stream = call.stream_of(call[3]);
  const MemoryRange& target = name_managed(call);
  expect(
      target.offset == 0 && (target.size == 0 || target.size == call.runtime.memory[target.array].array.size),
      "only a whole allocation can be attached");
  expect_flags(call[2] == cudaMemAttachGlobal || call[2] == cudaMemAttachHost ||
               call[2] == cudaMemAttachSingle);
  expect(call[2] != cudaMemAttachSingle || call.record.stream != default_stream,
         "memory cannot be attached to the default stream alone");
}

void reset_device(const CallResult& call) {
  RuntimeState& runtime = call.runtime;
  runtime.show_output();
  // Only a new process gets over a kernel's failure.
  if (std::exchange(runtime.unseen_error, cudaSuccess) != cudaSuccess || runtime.sticky_error != cudaSuccess)
    runtime.sticky_error = cudaErrorDevicesUnavailable;
  for (std::uint32_t array = 0; array < runtime.memory.count(); ++array) {
    const Allocation& allocation = runtime.memory[array];
    if (allocation.is_live && allocation.origin != Origin::variable && !allocation.is_from_pool)
      runtime.memory.free(array);
  }
  runtime.device_flags = 0;
  runtime.limits.clear();
  runtime.cache_config = cudaFuncCachePreferNone;
  runtime.cache_configs.clear();
  runtime.modules.reset();
  for (Event& event : runtime.events) event.is_live = false;
  for (Stream& stream : runtime.streams) stream.is_live = false;
}

}  // namespace

Handlers memory_handlers() {
  return {
      {"cudaMalloc",
       {allocate, [](const CallResult& call) { allocate_as(call, MemoryKind::device, call[1]); }}},
      {"cudaMallocAsync",
       {allocate,
        [](const CallResult& call) {
          call.take_stream(2);
          allocate_as(call, MemoryKind::device, call[1]);
        }}},
      {"cudaMallocPitch", {allocate, allocate_pitched}},
      {"cudaMallocHost", {allocate, allocate_pinned}},
      {"cudaHostAlloc", {allocate, allocate_pinned}},
      {"cudaMallocManaged", {allocate, allocate_managed}},
      {"cudaHostRegister", {allocate, register_host}},
      {"cudaFree", {HostCallKind::free, [](const CallResult& call) { release(call, false); }}},
      {"cudaFreeAsync",
       {HostCallKind::free,
        [](const CallResult& call) {
          call.take_stream(1);
          release(call, false);
        }}},
      {"cudaFreeHost", {HostCallKind::free, [](const CallResult& call) { release(call, true); }}},
      {"cudaHostUnregister",
       {HostCallKind::free, [](const CallResult& call) { release(call, true, Origin::registered); }}},
      {"cudaHostGetDevicePointer", {other, get_device_pointer}},
      {"cudaPointerGetAttributes", {other, get_pointer_attributes, true, true}},
      {"cudaMemGetInfo",
       {other,
        [](const CallResult& call) {
          if (call[0] != 0) call.answer(0, call.runtime.memory.available_bytes());
          if (call[1] != 0) call.answer(1, call.runtime.device.memory_bytes());
        }}},
      {"cudaGetSymbolAddress",
       {other,
        [](const CallResult& call) {
          call.answer(0, call.runtime.memory.pointer_to(call.runtime.modules.variable(call[1])));
        }}},
      {"cudaGetSymbolSize",
       {other,
        [](const CallResult& call) {
          call.answer(0, call.runtime.memory[call.runtime.modules.variable(call[1])].array.size);
        }}},
      {"cudaMemPrefetchAsync", {prefetch, prefetch_managed}},
      {"cudaMemAdvise", {other, advise}},
      {"cudaStreamAttachMemAsync", {other, attach}},
      {"cudaDeviceReset", {.kind = reset, .serve = reset_device, .outlives_failure = true}},
  };
}

}  // namespace warpwalk::programs
