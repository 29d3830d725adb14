// Streams, events and waiting. All work is done when it is issued, so these only keep the books.
#include "kernels/programs/runtime_state.hpp"

namespace warpwalk::programs {
namespace {

using enum HostCallKind;

// Far apart, so that neither passes for the other or for one of CUDA's special streams.
constexpr std::uint64_t first_stream_handle = std::uint64_t{1} << 32;
constexpr std::uint64_t first_event_handle = std::uint64_t{2} << 32;
constexpr std::uint64_t legacy_handle = 1;
constexpr std::uint64_t per_thread_handle = 2;

void create_stream_with(const CallResult& call, unsigned flags) {
  expect_flags((flags & ~cudaStreamNonBlocking) == 0);
  call.record.stream = static_cast<std::uint32_t>(call.runtime.streams.size());
  call.record.is_async = flags != 0;
  call.answer(0, first_stream_handle + call.record.stream);
  call.runtime.streams.push_back({flags});
}

void create_event_with(const CallResult& call, unsigned flags) {
  expect_flags((flags & ~(cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess)) == 0 &&
               (flags & (cudaEventDisableTiming | cudaEventInterprocess)) != cudaEventInterprocess);
  call.record.event = static_cast<std::uint32_t>(call.runtime.events.size());
  call.answer(0, first_event_handle + call.record.event);
  call.runtime.events.push_back({flags});
}

Stream& stream_at(const CallResult& call, std::size_t argument) {
  return call.runtime.streams[call.record.stream = call.stream_of(call[argument])];
}

Event& event_at(const CallResult& call, std::size_t argument) {
  const std::uint64_t number = call[argument] - first_event_handle;
  expect(number > 0 && number < call.runtime.events.size() && call.runtime.events[number].is_live,
         cudaErrorInvalidResourceHandle, Misuse::bad_handle);
  return call.runtime.events[call.record.event = static_cast<std::uint32_t>(number)];
}

// Recording and waiting have one flag, with the same value.
void check_external(std::uint64_t flags) {
  expect_flags(flags <= cudaEventRecordExternal);
  expect(flags == 0, "only a stream that is being captured has external events", cudaErrorIllegalState);
}

void record(const CallResult& call) {
  stream_at(call, 1);
  Event& event = event_at(call, 0);
  check_external(call[2]);
  event.recorded = std::chrono::steady_clock::now();
}

// A query does not bring out what kernels printed.
template <auto Find, void (RuntimeState::*Ask)()>
void ask_about(const CallResult& call) {
  Find(call, 0);
  (call.runtime.*Ask)();
}

// The program calls the function itself, once it knows how the work before it went.
void let_host_function_run(const CallResult& call) {
  stream_at(call, 0);
  expect(call[1] != 0, "it is given no function");
  expect_flags(call[3] == 0);
  call.runtime.show_output();
  call.answer(2, call.runtime.unseen_error);
}

void elapsed_time(const CallResult& call) {
  const Event& start = event_at(call, 1);
  const Event& end = event_at(call, 2);
  expect(start.recorded && end.recorded, "an event was never recorded", cudaErrorInvalidResourceHandle);
  expect(((start.flags | end.flags) & cudaEventDisableTiming) == 0, "an event was created without timing",
         cudaErrorInvalidResourceHandle);
  call.answer(0, std::chrono::duration<float, std::milli>(*end.recorded - *start.recorded).count());
  call.runtime.read_event_times = true;
}

void destroy(const CallResult& call) {
  Stream& stream = stream_at(call, 0);
  expect(call[0] > per_thread_handle, cudaErrorInvalidResourceHandle, Misuse::bad_handle);
  stream.is_live = false;
}

}  // namespace

void RuntimeState::show_output() {
  program.print(STDOUT_FILENO, std::exchange(unseen_output, ""));
  program.print(STDERR_FILENO, std::exchange(unseen_asserts, ""));
}

void RuntimeState::report_failure() {
  if (unseen_error != cudaSuccess) sticky_error = std::exchange(unseen_error, cudaSuccess);
  expect(sticky_error == cudaSuccess, sticky_error);
}

void RuntimeState::wait() {
  show_output();
  report_failure();
}

std::uint32_t CallResult::stream_of(std::uint64_t handle) const {
  std::vector<Stream>& streams = runtime.streams;
  if (handle == 0) handle = runtime.is_default_stream_per_thread ? per_thread_handle : legacy_handle;
  if (handle == legacy_handle) return default_stream;
  if (handle == per_thread_handle) {
    const auto [entry, is_new] = runtime.per_thread_streams.try_emplace(call.thread, streams.size());
    if (is_new) streams.emplace_back();
    return entry->second;
  }
  const std::uint64_t number = handle - first_stream_handle;
  expect(number > 0 && number < streams.size() && streams[number].is_live, cudaErrorInvalidResourceHandle,
         Misuse::bad_handle);
  return static_cast<std::uint32_t>(number);
}

Handlers stream_handlers() {
  const auto create_flagged = [](const CallResult& call) { create_stream_with(call, call[1]); };
  return {
      {"cudaStreamCreate", {create_stream, [](const CallResult& call) { create_stream_with(call, 0); }}},
      {"cudaStreamCreateWithFlags", {create_stream, create_flagged}},
      {"cudaStreamCreateWithPriority", {create_stream, create_flagged}},
      {"cudaStreamDestroy", {destroy_stream, destroy}},
      {"cudaStreamSynchronize", {wait_for_stream, ask_about<stream_at, &RuntimeState::wait>}},
      {"cudaStreamQuery", {wait_for_stream, ask_about<stream_at, &RuntimeState::report_failure>}},
      {"cudaStreamWaitEvent",
       {stream_waits,
        [](const CallResult& call) {
          stream_at(call, 0);
          event_at(call, 1);
          check_external(call[2]);
        }}},
      {"cudaStreamGetFlags",
       {other, [](const CallResult& call) { call.answer(1, stream_at(call, 0).flags); }}},
      {"cudaStreamIsCapturing",
       {other, [](const CallResult& call) { call.answer(1, cudaStreamCaptureStatusNone); }}},
      {"cudaStreamSetAttribute", {other, [](const CallResult& call) { stream_at(call, 0); }}},
      {"cudaLaunchHostFunc", {callback, let_host_function_run}},
      {"cudaStreamAddCallback", {callback, let_host_function_run}},
      {"cudaEventCreate", {other, [](const CallResult& call) { create_event_with(call, 0); }}},
      {"cudaEventCreateWithFlags", {other, [](const CallResult& call) { create_event_with(call, call[1]); }}},
      {"cudaEventDestroy", {other, [](const CallResult& call) { event_at(call, 0).is_live = false; }}},
      {"cudaEventRecord", {record_event, record}},
      {"cudaEventRecordWithFlags", {record_event, record}},
      {"cudaEventSynchronize", {wait_for_event, ask_about<event_at, &RuntimeState::wait>}},
      {"cudaEventQuery", {wait_for_event, ask_about<event_at, &RuntimeState::report_failure>}},
      {"cudaEventElapsedTime", {other, elapsed_time}},
      {"cudaDeviceSynchronize", {wait_for_device, [](const CallResult& call) { call.runtime.wait(); }}},
  };
}

}  // namespace warpwalk::programs
