// Which of a program's calls CUDA's rules finish before which. docs/program-findings.md states the rules.
// It is fed the calls in order, and answers for the call at hand.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "kernels/trace/host.hpp"

namespace warpwalk::inline trace {

// How long a call holds up the host.
enum class Blocking : std::uint8_t {
  not_at_all,
  perhaps,          // An asynchronous copy to pageable memory usually does, but CUDA does not promise it.
  until_it_begins,  // A copy from pageable memory returns once its data is staged.
  until_it_ends,
};

Blocking blocking_of(const HostCall& call);

// cudaMallocAsync and cudaFreeAsync, which are work in their streams.
bool is_stream_ordered(const HostCall& call);

class StreamOrder {
 public:
  explicit StreamOrder(const std::vector<HostCall>& calls) : calls_(calls) {}

  void take(std::uint32_t index);

  // Whether the work of an earlier call ends before that of the call at hand begins. For an access of the
  // host's, whether it may have.
  [[nodiscard]] bool precedes(std::uint32_t earlier) const {
    if (!is_hosts_turn_) return holds(begun_, earlier);
    return is_awaited(earlier) || earlier < signalled_end_ || holds(signalled_, earlier);
  }

  // Whether the host has waited for a call's work, once the call at hand returns.
  [[nodiscard]] bool is_awaited(std::uint32_t call) const { return holds(host_, call); }

  // Whether a stream takes turns with the default one.
  [[nodiscard]] bool is_blocking(std::uint32_t stream) const { return !non_blocking_.contains(stream); }

 private:
  // For some streams, the call before which all their work has ended.
  using Clock = std::map<std::uint32_t, std::uint32_t>;

  [[nodiscard]] bool holds(const Clock& clock, std::uint32_t call) const;
  void join(Clock& into, const Clock& other) const;
  Clock& enter(std::uint32_t stream);
  void settle(std::uint32_t end);

  const std::vector<HostCall>& calls_;
  std::uint32_t settled_ = 0;  // The host has waited for every call before this one.
  Clock host_;
  Clock begun_;
  // Work whose end the host may have learnt of with no wait: from a callback, a flag or a kernel's failure.
  Clock signalled_;
  std::uint32_t signalled_end_ = 0;  // All before this call, too.
  bool is_hosts_turn_ = false;
  std::map<std::uint32_t, Clock> streams_;
  std::map<std::uint32_t, Clock> events_;
  std::set<std::uint32_t> non_blocking_;
};

}  // namespace warpwalk::inline trace
