// The state of the CUDA runtime for one program, and the table of the functions that change it.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "kernels/programs/failure.hpp"
#include "kernels/programs/fallback_device.hpp"
#include "kernels/programs/host_watch.hpp"
#include "kernels/programs/launch_estimates.hpp"
#include "kernels/programs/launch_recorder.hpp"
#include "kernels/programs/modules.hpp"
#include "kernels/programs/optimised_launches.hpp"
#include "kernels/programs/stream_conflicts.hpp"

namespace warpwalk::programs {

struct Stream {
  unsigned flags = 0;
  bool is_live = true;
};

struct Event {
  unsigned flags = 0;
  bool is_live = true;
  std::optional<std::chrono::steady_clock::time_point> recorded;
};

struct RuntimeState {
  FallbackDevice& device;
  ProgramProcess& program;
  ProgramMemory& memory;
  HostWatch& host;
  Modules& modules;
  LaunchRecorder& launches;
  StreamConflicts& conflicts;
  OptimisedLaunches& optimised;
  LaunchEstimates* estimates = nullptr;  // If they are wanted.
  devices::RunOptions options;

  std::vector<Stream> streams{1};  // By number, from the default stream.
  std::vector<Event> events{1};
  std::map<std::uint64_t, std::uint32_t> per_thread_streams;  // By host thread.
  unsigned device_flags = 0;
  std::map<std::uint64_t, std::uint64_t> limits;
  int cache_config = cudaFuncCachePreferNone;
  std::map<const RegisteredKernel*, int> cache_configs;  // Those that take the place of the device's.
  bool is_default_stream_per_thread = false;

  // As on a GPU, what a kernel prints and how it failed reach the host only when it waits.
  std::string unseen_output;
  std::string unseen_asserts;
  cudaError_t unseen_error = cudaSuccess;
  cudaError_t sticky_error = cudaSuccess;  // Every call that needs the device fails with it.

  std::string running_kernel;
  bool was_stopped = false;
  bool read_event_times = false;

  void show_output();
  // Throws Failure if a kernel has failed.
  void report_failure();
  // Both.
  void wait();
};

// One call being served. Its handler fills in `record`, and throws Failure to fail.
struct CallResult {
  RuntimeState& runtime;
  const protocol::Call& call;
  HostCall& record;

  std::uint64_t operator[](std::size_t k) const { return call.arguments.at(k); }

  // Its number. Throws Failure for a handle that is none.
  [[nodiscard]] std::uint32_t stream_of(std::uint64_t handle) const;

  // For a call that is queued in the stream that argument k names.
  void take_stream(std::size_t k) const {
    record.is_async = true;
    record.stream = stream_of((*this)[k]);
  }

  // Stores a result where argument k points.
  template <typename Value>
  void answer(std::size_t k, const Value& value) const {
    expect((*this)[k] != 0, cudaErrorInvalidValue, Misuse::bad_pointer);
    runtime.program.write((*this)[k], &value, sizeof value);
  }
};

struct Handler {
  HostCallKind kind = HostCallKind::other;
  void (*serve)(const CallResult&) = nullptr;
  bool is_recorded = true;
  bool outlives_failure = false;  // Whether it still works once a kernel has failed.
};

using Handlers = std::map<std::string_view, Handler>;

Handlers memory_handlers();
Handlers copy_handlers();
Handlers stream_handlers();
Handlers device_handlers();
Handlers kernel_handlers();

}  // namespace warpwalk::programs
