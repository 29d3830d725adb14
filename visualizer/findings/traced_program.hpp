// A whole program's calls, with what every analysis of them asks. A call is an index into HostLog::calls.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "visualizer/findings/finding.hpp"
#include "visualizer/replay/host_calls.hpp"
#include "visualizer/replay/host_names.hpp"

namespace warpwalk::findings {

using replay::is_on_host;
using replay::was_made;

struct TracedProgram {
  // The trace must be a program's.
  explicit TracedProgram(const replay::Replay& whole) : replay(whole) {}

  const replay::Replay& replay;
  const Trace& trace = replay.trace();
  const std::vector<HostCall>& calls = trace.host.value().calls;
  const Ending& ending = trace.host.value().ending;

  [[nodiscard]] std::uint32_t call_count() const { return static_cast<std::uint32_t>(calls.size()); }
  [[nodiscard]] std::string name(std::uint32_t array) const { return replay::memory_text(trace, array); }
  [[nodiscard]] std::string line(std::uint32_t call) const {
    return replay::line_text(trace, calls.at(call).place);
  }

  // The function as the source spells it, or the kernel of a launch.
  [[nodiscard]] Message name(const HostCall& call) const;
  // A name of CUDA's from the trace, as the source spells it.
  [[nodiscard]] std::string spelled(const std::string& name) const { return replay::spelled(trace, name); }

  // For Finding::array: the name that the views show, or else the host's.
  [[nodiscard]] std::string label(std::uint32_t array) const;

  // Whether it ran to its end and claimed success. Only then is what it left undone a mistake.
  [[nodiscard]] bool ended_well() const {
    return trace.finished && ending.kind == EndingKind::exited && ending.code == 0;
  }

  // The call before `end` that freed the array since it was last allocated; no_index if there is none.
  [[nodiscard]] std::uint32_t free_of(std::uint32_t array, std::uint32_t end) const;

  // A finding that occurred once, at this call, with no messages yet.
  [[nodiscard]] Finding finding_at(FindingKind kind, std::uint32_t call,
                                   std::uint32_t array = no_index) const;

  // Marks the elements of a range, as they stand after that call if it is a launch of the trace.
  void mark_elements(Finding& finding, const MemoryRange& range, std::uint32_t call) const;

  // Adds a call's line to a finding. Does nothing for no_index.
  void add_call(Finding& finding, std::uint32_t call) const;
};

// Counts one more call at fault for the same cause.
void count_repeat(Finding& finding, std::uint32_t call);

// Whether it is a kernel's own finding, of this kind, in that array of the trace.
bool is_kernels(const Finding& finding, FindingKind kind, std::uint32_t array);

}  // namespace warpwalk::findings
