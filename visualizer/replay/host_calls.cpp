#include "visualizer/replay/host_calls.hpp"

#include <algorithm>

namespace warpwalk::replay {

std::uint32_t call_of_launch(const Trace& trace, std::uint32_t launch) {
  if (!trace.host) return no_index;
  const std::vector<HostCall>& calls = trace.host->calls;
  const auto found = std::ranges::find(calls, launch, &HostCall::launch);
  return found == calls.end() ? no_index : static_cast<std::uint32_t>(found - calls.begin());
}

std::uint32_t allocation_of(const Trace& trace, std::uint32_t array, std::uint32_t end) {
  if (!trace.host || array == no_index) return no_index;
  for (std::size_t index = std::min<std::size_t>(end, trace.host->calls.size()); index-- > 0;) {
    const HostCall& call = trace.host->calls[index];
    if (call.kind == HostCallKind::allocate && call.target.array == array && was_made(call))
      return static_cast<std::uint32_t>(index);
  }
  return no_index;
}

bool is_updated_before(const Launch& launch, std::uint32_t array, std::uint64_t offset) {
  return std::ranges::any_of(launch.updates, [&](const ArrayUpdate& update) {
    return update.array == array && update.first_changed <= offset && offset < update.end_changed;
  });
}

std::optional<std::uint32_t> last_update(const Trace& trace, std::uint32_t launch, std::uint32_t array,
                                         std::uint64_t offset) {
  for (std::uint32_t k = trace.host ? launch + 1 : 0; k-- > 0;) {
    if (is_updated_before(trace.launches[k], array, offset)) return k;
  }
  return std::nullopt;
}

bool is_updated_by_launches(const Trace& trace, std::uint32_t launch, std::uint32_t array) {
  const std::uint32_t own = call_of_launch(trace, launch);
  if (own == no_index) return false;
  const std::vector<HostCall>& calls = trace.host->calls;
  const auto is_given = [&](const HostCall& call) { return std::ranges::count(call.arrays, array) != 0; };
  for (std::uint32_t index = own; index-- > 0;) {
    const HostCall& call = calls[index];
    if (calls[index + 1].calls_left_out_before > 0) return true;
    // An array that is no argument is a variable, or is reached through a pointer: any launch may change it.
    if (is_left_out_launch(call) && (is_given(call) || !is_given(calls[own]))) return true;
    const bool fills = call.kind == HostCallKind::copy || call.kind == HostCallKind::set ||
                       call.kind == HostCallKind::allocate;
    if (was_made(call) && (is_given(call) || (fills && call.target.array == array))) break;
  }
  return false;
}

std::string spelled(const Trace& trace, const std::string& cuda_name) {
  const bool is_hip = trace.language == Language::hip && cuda_name.starts_with("cuda") &&
                      trace.files.at(0).text.find(cuda_name + '(') == std::string::npos;
  return is_hip ? hip_name(cuda_name) : cuda_name;
}

}  // namespace warpwalk::replay
