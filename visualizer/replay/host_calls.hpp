// What a whole program's host did around the launches that its trace keeps.
#pragma once

#include <cstdint>
#include <optional>

#include "kernels/trace/trace.hpp"

namespace warpwalk::replay {

using trace::is_on_host;
using trace::was_made;

inline bool is_made_launch(const HostCall& call) {
  return call.kind == HostCallKind::launch && was_made(call);
}
inline bool is_left_out_launch(const HostCall& call) {
  return is_made_launch(call) && call.launch == no_index;
}

// Whether it is an access of the host's past the end of managed or pinned memory.
inline bool is_host_overrun(const Trace& trace, const HostCall& call) {
  return (call.kind == HostCallKind::host_read || call.kind == HostCallKind::host_write) &&
         call.target.array != no_index && call.target.end() > trace.arrays[call.target.array].size;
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
