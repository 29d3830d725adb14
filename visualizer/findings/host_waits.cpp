// Loops that let the GPU go idle. An iteration is all that the host does between two launches from one site.
#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <span>

#include "kernels/trace/stream_order.hpp"
#include "messages/programs.hpp"
#include "visualizer/findings/host_findings.hpp"

namespace warpwalk::findings {
namespace {

using enum HostCallKind;

// Two launches from one line may be a warm-up and the real thing.
constexpr std::size_t least_iterations = 2;
// A copy of no more bytes is a result or a parameter, not data.
constexpr std::uint64_t few_bytes = 64;

enum class Reason : std::uint8_t {
  allocation,
  blocking_copy,
  result_read,
  pageable_memory,
  device_wait,
  one_buffer,
  stream_wait,
  default_stream
};

// By Reason: the message, which takes the call, and the fix.
constexpr auto wait_messages = std::to_array<std::pair<MessageId<1>, MessageId<0>>>(
    {{msg::loop_allocates, msg::loop_allocates_fix},
     {msg::loop_copies, msg::loop_copies_fix},
     {msg::loop_reads_result, msg::loop_reads_result_fix},
     {msg::loop_uses_pageable, msg::loop_uses_pageable_fix},
     {msg::loop_waits_for_device, msg::loop_waits_for_device_fix},
     {msg::loop_reuses_buffer, msg::loop_reuses_buffer_fix},
     {msg::loop_waits_for_stream, msg::loop_waits_for_stream_fix},
     {msg::loop_uses_default_stream, msg::loop_uses_default_stream_fix}});

// What the order of the streams says of a call.
struct StreamState {
  bool drains = false;     // It blocks until the latest launch has ended.
  bool is_shared = false;  // Its work is in a stream that takes turns with the default one.
};

std::vector<StreamState> stream_states(const TracedProgram& program) {
  std::vector<StreamState> states(program.call_count());
  StreamOrder order(program.calls);
  std::uint32_t latest = no_index;
  for (std::uint32_t index = 0; index < program.call_count(); ++index) {
    const HostCall& call = program.calls[index];
    order.take(index);
    if (replay::is_made_launch(call)) latest = index;
    states[index] = {
        latest != no_index && blocking_of(call) != Blocking::not_at_all && order.is_awaited(latest),
        call.stream != default_stream && order.is_blocking(call.stream)};
  }
  return states;
}

bool is_transfer(const HostCall& call) {
  return call.kind == copy && is_on_host(call.source) != is_on_host(call.target);
}

class HostLoop {
 public:
  HostLoop(const TracedProgram& program, const std::vector<StreamState>& states,
           const std::vector<std::uint32_t>& launches)
      : program_(program), states_(states) {
    for (std::size_t k = 0; k + 1 < launches.size(); ++k) add_iteration(launches[k], launches[k + 1]);
    // A few iterations may differ, as where the first ones fill a pipeline.
    std::erase_if(sites_, [&](const auto& site) { return !is_most(site.second.size()); });
  }

  // For each reason that holds, the calls of the site that is most to blame.
  [[nodiscard]] std::map<Reason, std::vector<std::uint32_t>> reasons() const {
    std::map<Reason, std::vector<std::uint32_t>> found;
    if (iterations_ < least_iterations || 2 * timed_iterations_ >= iterations_ ||
        has([](const HostCall& call) { return call.function == "cudaEventElapsedTime"; }))
      return found;
    for (const auto& [site, calls] : sites_) {
      const std::optional<Reason> reason = reason_for(calls);
      if (!reason) continue;
      // Of the copies in and out, the one that comes first after the launch does the waiting.
      const auto [entry, is_new] = found.try_emplace(*reason, calls);
      if (*reason != Reason::allocation && calls[0] < entry->second[0]) entry->second = calls;
    }
    if (found.contains(Reason::blocking_copy)) found.erase(Reason::result_read);
    // A wait for another stream reaches the newest launch only through the default stream, which is the
    // cause.
    if (found.contains(Reason::default_stream)) {
      std::erase_if(found, [&](const auto& entry) {
        const HostCall& call = program_.calls[entry.second[0]];
        return call.kind == wait_for_stream && call.stream != default_stream;
      });
    }
    if (found.size() > 1) found.erase(Reason::default_stream);
    return found;
  }

 private:
  [[nodiscard]] bool is_most(std::size_t count) const { return 4 * count >= 3 * iterations_; }

  // An iteration with an inner loop of launches is a batch, and waiting once for a batch is the fix.
  void add_iteration(std::uint32_t first, std::uint32_t end) {
    std::map<std::uint32_t, std::uint32_t> calls;
    for (std::uint32_t index = first; index < end; ++index) {
      const HostCall& call = program_.calls[index];
      if (program_.calls[index + 1].calls_left_out_before > 0) return;
      if (was_made(call) && !calls.try_emplace(call.site, index).second && call.kind == launch) return;
    }
    ++iterations_;
    if (std::ranges::any_of(std::span(program_.calls).subspan(first + 1, end - first),
                            &HostCall::follows_clock_reading))
      ++timed_iterations_;
    for (const auto& [site, index] : calls) sites_[site].push_back(index);
  }

  template <typename Test>
  [[nodiscard]] bool has(Test test) const {
    return std::ranges::any_of(sites_,
                               [&](const auto& site) { return test(program_.calls[site.second[0]]); });
  }

  // Whether there is a transfer whose bytes on both sides are the same in every iteration, or on neither.
  [[nodiscard]] bool has_transfer(bool reuses) const {
    return std::ranges::any_of(sites_, [&](const auto& site) {
      const HostCall& one = program_.calls[site.second[0]];
      const HostCall& next = program_.calls[site.second[1]];
      return is_transfer(one) && one.target.bytes() > few_bytes &&
             (one.target == next.target || one.source == next.source) == reuses;
    });
  }

  [[nodiscard]] bool is_held_by_default_stream(const HostCall& call) const {
    const bool is_work = call.kind == launch || call.kind == set || call.kind == copy;
    if (!is_work || call.stream != default_stream) return false;
    const bool beside_streams = std::ranges::any_of(sites_, [&](const auto& site) {
      const HostCallKind kind = program_.calls[site.second[0]].kind;
      return states_[site.second[0]].is_shared && (kind == launch || kind == copy);
    });
    // With events, one stream is enough to keep the host ahead of the GPU.
    return beside_streams || (call.kind == copy && call.is_async && has_transfer(false) &&
                              !has([](const HostCall& other) { return other.kind == wait_for_event; }));
  }

  [[nodiscard]] std::optional<Reason> reason_for(const std::vector<std::uint32_t>& calls) const {
    const HostCall& call = program_.calls[calls[0]];
    const bool drains = is_most(static_cast<std::size_t>(
        std::ranges::count_if(calls, [&](std::uint32_t index) { return states_[index].drains; })));
    const bool is_small = call.target.bytes() <= few_bytes;
    if (call.kind == allocate && !call.function.ends_with("Async")) return Reason::allocation;
    if (is_transfer(call) && call.is_async &&
        (call.target.kind == MemoryKind::pageable || (call.source.kind == MemoryKind::pageable && !is_small)))
      return Reason::pageable_memory;
    if (drains && call.kind == copy)
      return is_small && is_on_host(call.target) ? Reason::result_read : Reason::blocking_copy;
    if (drains && call.kind == wait_for_device) return Reason::device_wait;
    if (drains && (call.kind == wait_for_stream || call.kind == wait_for_event) &&
        !call.function.ends_with("Query")) {
      if (has_transfer(true)) return Reason::one_buffer;
      return Reason::stream_wait;
    }
    return is_held_by_default_stream(call) ? std::optional(Reason::default_stream) : std::nullopt;
  }

  const TracedProgram& program_;
  const std::vector<StreamState>& states_;
  std::size_t iterations_ = 0;
  std::size_t timed_iterations_ = 0;                           // Those in which the host reads a clock.
  std::map<std::uint32_t, std::vector<std::uint32_t>> sites_;  // Their first call in each iteration.
};

}  // namespace

void find_host_waits(const TracedProgram& program, Findings& findings) {
  std::map<std::uint32_t, std::vector<std::uint32_t>> launches;  // By site.
  for (std::uint32_t index = 0; index < program.call_count(); ++index) {
    if (replay::is_made_launch(program.calls[index])) launches[program.calls[index].site].push_back(index);
  }
  const std::vector<StreamState> states = stream_states(program);
  std::set<std::uint32_t> explained;  // Sites of launches, since a loop may have several.
  for (const auto& [site, iterations] : launches) {
    if (iterations.size() <= least_iterations || explained.contains(site)) continue;
    const auto reasons = HostLoop(program, states, iterations).reasons();
    if (reasons.empty()) continue;
    for (std::uint32_t index = iterations[0]; index < iterations[1]; ++index)
      explained.insert(program.calls[index].site);
    for (const auto& [reason, calls] : reasons) {
      const HostCall& call = program.calls[calls[0]];
      if (call.place.line == 0) continue;
      Finding finding = program.finding_at(FindingKind::host_wait, calls[0]);
      for (std::size_t k = 1; k < calls.size(); ++k) count_repeat(finding, calls[k]);
      finding.count =
          static_cast<std::uint64_t>(std::ranges::count(program.calls, call.site, &HostCall::site));
      const auto& [what, fix] = wait_messages.at(static_cast<std::size_t>(reason));
      finding.describe(what(program.name(call)), fix());
      findings.push_back(std::move(finding));
    }
  }
}

}  // namespace warpwalk::findings
