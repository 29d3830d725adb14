// The order in which warps made their accesses. It goes into the trace only where it may decide a value.
#pragma once

#include "kernels/devices/cpu/launch_state.hpp"

namespace warpwalk::cpu {

// Once the launch has run: gives an order column to the records of plain accesses that conflict.
void record_order_of_conflicts(LaunchState& launch);

}  // namespace warpwalk::cpu
