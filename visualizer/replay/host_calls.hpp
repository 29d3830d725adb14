// What a whole program's host did around the launches that its trace keeps.
#pragma once

#include <cstdint>
#include <optional>

#include "kernels/trace/trace.hpp"

namespace warpwalk::replay {

// Whether the call took effect.
inline bool was_made(const HostCall& call) { return call.error.empty() || call.launch != no_index; }

inline bool is_made_launch(const HostCall& call) {
  return call.kind == HostCallKind::launch && was_made(call);
}
inline bool is_left_out_launch(const HostCall& call) {
  return is_made_launch(call) && call.launch == no_index;
}

inline bool is_on_host(const MemoryRange& range) {
  return range.kind == MemoryKind::pageable || range.kind == MemoryKind::pinned;
}

// The call that made a launch of the trace, and the one that last allocated an array before the call `end`.
// no_index if there is none.
std::uint32_t call_of_launch(const Trace& trace, std::uint32_t launch);
std::uint32_t allocation_of(const Trace& trace, std::uint32_t array, std::uint32_t end = no_index);

// Whether the byte was changed between this launch and the one before it in the trace.
bool is_updated_before(const Launch& launch, std::uint32_t array, std::uint64_t offset);

// The last launch, up to `launch`, before which the byte was updated.
std::optional<std::uint32_t> last_update(const Trace& trace, std::uint32_t launch, std::uint32_t array,
                                         std::uint64_t offset);

// Whether the update before a launch may come from launches that were left out, and not from the host.
bool is_updated_by_launches(const Trace& trace, std::uint32_t launch, std::uint32_t array);

// A call or an error of CUDA's, as the program's language spells it. One that the source itself calls, as in
// a port to HIP that is half done, is kept.
std::string spelled(const Trace& trace, const std::string& cuda_name);

}  // namespace warpwalk::replay
