// Before version 3, a trace had no order for plain accesses. The values that they moved mostly give it away.
#pragma once

#include "kernels/trace/trace.hpp"

namespace warpwalk::inline trace {

// Gives conflicting accesses an order in which every load finds the value that it recorded, and memory ends
// as the launch left it. Where a bounded search finds none, the launch stays as it is. The trace must have
// been checked.
void recover_order_of_conflicts(Trace& trace);

}  // namespace warpwalk::inline trace
