// A launch's faults in a form that a test can spell out.
#pragma once

#include <fmt/format.h>

#include <array>
#include <string>
#include <vector>

#include "kernels/trace/trace.hpp"

namespace warpwalk::tests {

inline std::string kind_and_line(const Trace& trace, const Fault& fault) {
  constexpr std::array kinds{"out-of-bounds", "misaligned", "outside-mask", "assert",   "step-limit",
                             "deadlock",      "overflow",   "unset",        "division", "suspect"};
  const Site& site = trace.kernels[trace.launches.back().kernel].sites[fault.site];
  return fmt::format("{} on line {}", kinds.at(static_cast<std::size_t>(fault.kind)), site.place.line);
}

// For faults that stop a launch: how many threads get as far as raising them depends on the schedule.
inline std::vector<std::string> stops(const Trace& trace) {
  std::vector<std::string> found;
  for (const Fault& fault : trace.launches.back().faults) found.push_back(kind_and_line(trace, fault));
  return found;
}

// "out-of-bounds on line 3, 2 times, first by 0:5 at u+24".
inline std::vector<std::string> caught(const Trace& trace) {
  std::vector<std::string> found;
  for (const Fault& fault : trace.launches.back().faults) {
    found.push_back(fmt::format("{}, {} times, first by {}:{}", kind_and_line(trace, fault), fault.count,
                                fault.block, fault.thread));
    if (const Array* array = find_array(trace, trace.launches.back(), fault.detail)) {
      found.back() += fmt::format(" at {}{:+}", array->name, offset_of(fault.detail));
    }
  }
  return found;
}

}  // namespace warpwalk::tests
