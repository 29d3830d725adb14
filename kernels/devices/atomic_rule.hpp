// What an atomic leaves in memory.
#pragma once

#include "kernels/compiler/lower/program.hpp"

namespace warpwalk::devices {

// `compared` matters only to a compare-exchange. Also the rule by which a warp reduction joins two values.
Bits apply_atomic(const lower::Instruction& atomic, Space space, Bits old_value, Bits operand, Bits compared);

}  // namespace warpwalk::devices
