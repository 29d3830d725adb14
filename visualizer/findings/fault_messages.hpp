// What to say of one fault that a device reported, and how to fix it.
#pragma once

#include <string>

#include "visualizer/findings/traced_launch.hpp"

namespace warpwalk::findings {

// A fault with all that its message draws on.
struct FaultContext {
  const TracedLaunch& traced;
  const Fault& fault;
  const Site& site;
  const Array* array;  // Null unless it is an access that went to or past an array.
  std::string who;
};

void describe_fault(const FaultContext& context, Finding& finding);

// Whether it is the `out-of-bounds` of a `row_overrun`.
bool is_row_overrun(const Finding& finding);

// Whether its array, which must not be null, is an extern __shared__ one.
bool is_sized_by_launch(const FaultContext& context);

Message misaligned_access(const std::string& who, const Site& site, std::uint32_t width, const Array* array,
                          Address address);

}  // namespace warpwalk::findings
