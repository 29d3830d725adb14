#include "kernels/trace/stream_order.hpp"

#include <algorithm>

namespace warpwalk::inline trace {
namespace {

Blocking blocking_of_copy(const HostCall& call) {
  const MemoryKind from = call.source.kind;
  const MemoryKind to = call.target.kind;
  if (is_on_host(call.source) && is_on_host(call.target)) return Blocking::until_it_ends;
  if (call.is_async && to == MemoryKind::pageable) return Blocking::perhaps;
  if (call.is_async || (from == MemoryKind::device && to == MemoryKind::device)) return Blocking::not_at_all;
  return from == MemoryKind::pageable && to == MemoryKind::device ? Blocking::until_it_begins
                                                                  : Blocking::until_it_ends;
}

}  // namespace

Blocking blocking_of(const HostCall& call) {
  using enum HostCallKind;
  if (!was_made(call)) return Blocking::not_at_all;
  if (call.kind == copy) return blocking_of_copy(call);
  const bool waits = call.kind == wait_for_event || call.kind == wait_for_stream ||
                     call.kind == wait_for_device || call.kind == reset ||
                     (call.kind == set && !call.is_async && call.target.kind != MemoryKind::device) ||
                     (call.kind == free && call.target.array != no_index && !call.is_async);
  return waits ? Blocking::until_it_ends : Blocking::not_at_all;
}

bool is_stream_ordered(const HostCall& call) {
  return (call.kind == HostCallKind::allocate || call.kind == HostCallKind::free) &&
         call.function.ends_with("Async");
}

bool StreamOrder::holds(const Clock& clock, std::uint32_t call) const {
  const auto found = clock.find(calls_[call].stream);
  return call < settled_ || (found != clock.end() && call < found->second);
}

void StreamOrder::join(Clock& into, const Clock& other) const {
  for (const auto& [stream, end] : other) {
    if (end > settled_) into[stream] = std::max(into[stream], end);
  }
}

// What is finished before anything that the host now puts in the stream.
StreamOrder::Clock& StreamOrder::enter(std::uint32_t stream) {
  Clock& clock = streams_[stream];
  join(clock, host_);
  if (stream != default_stream) {
    if (is_blocking(stream)) join(clock, streams_[default_stream]);
    return clock;
  }
  for (const auto& [other, theirs] : streams_) {
    if (other != stream && is_blocking(other)) join(clock, theirs);
  }
  return clock;
}

// Keeps the clocks small in a program that makes many streams.
void StreamOrder::settle(std::uint32_t end) {
  settled_ = end;
  host_.clear();
  signalled_.clear();
  streams_.clear();
  events_.clear();
}

void StreamOrder::take(std::uint32_t index) {
  using enum HostCallKind;
  const HostCall& call = calls_[index];
  if (call.calls_left_out_before > 0) settle(index);
  is_hosts_turn_ = is_host_code(call.kind);
  const bool reports_failure = !was_made(call) && call.misuse == Misuse::none && call.kind != other &&
                               call.kind != allocate && call.kind != check_error;
  if (call.kind == host_poll || reports_failure) signalled_end_ = index;
  if (!was_made(call)) return;
  const Blocking blocking = blocking_of(call);
  if (call.kind == free) begun_ = host_;  // Unless it is queued in a stream, below.
  switch (is_stream_ordered(call) ? set : call.kind) {
    case create_stream:
      if (call.is_async) non_blocking_.insert(call.stream);
      return;
    case free:
    case reset:
    case wait_for_device:
      if (blocking != Blocking::not_at_all) settle(index + 1);
      return;
    case record_event: events_[call.event] = enter(call.stream); return;
    case stream_waits: return join(enter(call.stream), events_[call.event]);
    case wait_for_event: join(host_, events_[call.event]); break;
    case wait_for_stream: join(host_, enter(call.stream)); break;
    case copy:
    case set:
    case launch:
    case callback: {
      Clock& clock = enter(call.stream);
      begun_ = clock;
      clock[call.stream] = index + 1;
      if (call.kind == callback) join(signalled_, clock);
      if (blocking == Blocking::not_at_all || blocking == Blocking::perhaps) return;
      join(host_, blocking == Blocking::until_it_ends ? clock : begun_);
      break;
    }
    default: return;
  }
  // A stream that the host has caught up with adds nothing to any other.
  std::erase_if(streams_, [&](const auto& stream) {
    return std::ranges::all_of(stream.second,
                               [&](const auto& entry) { return is_awaited(entry.second - 1); });
  });
  // The call at hand may itself be a copy that has yet to be judged.
  if (streams_.empty() && call.kind != copy && call.kind != set) settle(index + 1);
}

}  // namespace warpwalk::inline trace
