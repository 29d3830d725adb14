// What a whole program did on the host: its calls to the CUDA runtime, its output and how it ended.
// Every call ran to its end before the next began. Streams and events are only recorded, to be judged later.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kernels/trace/kernel.hpp"

namespace warpwalk::inline trace {

enum class MemoryKind : std::uint8_t {
  pageable,  // The host's own: malloc, new, the stack.
  pinned,    // cudaMallocHost, cudaHostAlloc, cudaHostRegister. Kernels can reach it too.
  managed,
  device,  // __device__ and __constant__ variables too.
};

// Some bytes that a call names. All but pageable memory is an array of the trace.
struct MemoryRange {
  MemoryKind kind = MemoryKind::pageable;
  std::uint32_t array = no_index;  // Into Trace::arrays.
  std::uint64_t offset = 0;        // In the array. For pageable memory, the host's address.
  std::uint64_t size = 0;          // Of one row, as asked for: it may overrun the array.
  std::uint64_t rows = 1;
  std::uint64_t pitch = 0;  // From one row's start to the next one's.

  [[nodiscard]] std::uint64_t bytes() const { return size * rows; }
  [[nodiscard]] std::uint64_t end() const {
    return rows == 0 ? offset : offset + ((rows - 1) * pitch) + size;
  }

  bool operator==(const MemoryRange&) const = default;
};

enum class HostCallKind : std::uint8_t {
  other,     // Changes nothing that is traced: properties, attributes, creating an event.
  allocate,  // `target`. A loop that frees and allocates the same size on one line gets the same array.
  free,      // `target`.
  copy,      // `source` to `target`.
  set,       // `target`. `detail` is the value that it was given, unless that is 0.
  prefetch,  // `target`.
  launch,    // `text` is the kernel's name.
  callback,  // A host function, run in the stream's order.
  create_stream,
  destroy_stream,
  record_event,
  stream_waits,  // `stream` waits for `event`; the host does not.
  wait_for_event,
  wait_for_stream,
  wait_for_device,
  check_error,  // cudaGetLastError and cudaPeekAtLastError.
  reset,        // Waits, and frees everything.

  // The rest are no calls of CUDA's, but what the host's own code did between them, where that may matter.
  // An access has one line's run of bytes as its `target`. Reads and writes are kept if unfinished work may
  // use the array, or if they end past it.
  host_read,
  host_write,
  host_poll,      // A volatile or atomic read, by which the host may be waiting for that work.
  use_unwritten,  // Of bytes that nothing wrote: in managed memory, or copied from the device.
  use_uncopied,   // Of the bytes after the end of a copy that looked too short.
  read_clock,     // `detail` is the clock's number. `is_async` if the host was busy since its last call.
};

inline bool is_host_code(HostCallKind kind) { return kind >= HostCallKind::host_read; }

// A mistake in a call. The runtime returns an error for some, and lets others pass as CUDA does.
enum class Misuse : std::uint8_t {
  none,
  invalid_launch,  // Not made. `detail` says which limit it passes.
  host_pointer,    // A launch's argument `detail` is one; or `target` of a set or free; or both sides of a
                   // copy.
  freed_memory,    // `target` or `source` was freed. For a launch, `target` is, and `detail` is its argument.
  overrun,         // `target` or `source` ends past its array. Not made.
  wrong_direction,  // `detail` is the direction that was given: "cudaMemcpyHostToDevice". Not made.
  bad_pointer,      // Null, unmapped, or not what this function frees. Not made.
  bad_handle,       // A stream or event that was destroyed or never created. Not made.
};

// The legacy default stream, which waits for all blocking streams, as they wait for it.
constexpr std::uint32_t default_stream = 0;

enum class MemoryUse : std::uint8_t { read, write, atomic };

// Whether two uses of one byte race if nothing orders them.
constexpr bool is_conflict(MemoryUse one, MemoryUse other) { return one != other || one == MemoryUse::write; }

// Bytes that a call uses in conflict with an earlier one whose work may not have ended.
struct CallConflict {
  std::uint32_t earlier = 0;  // Into HostLog::calls.
  MemoryUse earlier_use = MemoryUse::read;
  MemoryUse later_use = MemoryUse::read;
  std::uint32_t array = 0;
  std::uint64_t first = 0;
  std::uint64_t end = 0;

  bool operator==(const CallConflict&) const = default;
};

// What was found out about a call as the program ran, from more than the trace keeps.
struct CallChecks {
  // Of a launch: the bytes of all its blocks were compared with those of copies, of the host's accesses, and
  // of other such launches.
  bool is_compared = false;
  std::vector<CallConflict> conflicts;  // From those comparisons.
  // Of a copy to the start of a variable, from a buffer of the same size: the rest of the variable has only
  // zeros, and the rest of the buffer has other values.
  bool leaves_values_behind = false;

  bool operator==(const CallChecks&) const = default;
};

struct HostCall {
  HostCallKind kind = HostCallKind::other;
  std::string function;  // "cudaMemcpyAsync". A launch with <<< >>> has "cudaLaunchKernel".
  Place place;           // The innermost line of the user's. Line 0 if there is none.
  // Calls with the same number were made from the same place by the same chain of callers.
  std::uint32_t site = 0;
  std::string error;  // The name of what it returned; empty for cudaSuccess.
  Misuse misuse = Misuse::none;
  std::string detail;
  std::string text;

  std::uint32_t stream = default_stream;  // Numbered from 1 as they are created, and events likewise.
  std::uint32_t event = 0;
  // Work that was given a stream; a free of pool memory, which never waits; a stream that is created
  // non-blocking.
  bool is_async = false;
  MemoryRange target;
  MemoryRange source;
  // Of a copy's source: how many bytes nothing had written, and the offset of the first in its array.
  std::uint64_t unwritten_bytes = 0;
  std::uint64_t first_unwritten = 0;

  // Into Trace::launches. None if the launch was not made, or ran and was left out of the trace.
  std::uint32_t launch = no_index;
  std::vector<std::uint32_t> arrays;  // Those that a launch's arguments point into.
  Dim3 grid;
  Dim3 block;

  std::uint64_t calls_left_out_before = 0;  // Past a limit, the trace skips calls that went well.

  bool follows_clock_reading = false;  // The host read a clock between the call before and this one.
  // Of a copy: the bytes from its pageable side's start to that buffer's end. 0 if that is not known.
  std::uint64_t host_buffer_size = 0;
  // Of a copy: its pageable target held the address of a heap block, as `&pointer` and `&vector` do.
  bool overwrites_pointer = false;
  CallChecks checks;

  bool operator==(const HostCall&) const = default;
};

// Whether the call took effect.
inline bool was_made(const HostCall& call) { return call.error.empty() || call.launch != no_index; }

inline bool is_on_host(const MemoryRange& range) {
  return range.kind == MemoryKind::pageable || range.kind == MemoryKind::pinned;
}

enum class EndingKind : std::uint8_t {
  exited,       // `code` is its status.
  crashed,      // `code` is the signal.
  interrupted,  // By the user, or by the time limit.
  stopped,      // With its last launch, which a guard stopped.
};

struct Ending {
  EndingKind kind = EndingKind::exited;
  std::uint32_t code = 0;
  Place place;                     // Where a crash or an interruption found the host. Line 0 if unknown.
  std::uint32_t array = no_index;  // What the crashing access pointed into: device memory, or freed memory.

  bool operator==(const Ending&) const = default;
};

struct HostLog {
  std::vector<HostCall> calls;
  std::string output;  // Standard output and standard error, with what kernels printed, as a terminal shows.
  Ending ending;

  bool operator==(const HostLog&) const = default;
};

}  // namespace warpwalk::inline trace
