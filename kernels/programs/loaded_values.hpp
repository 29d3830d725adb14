// Whether the host's code uses a value that it loads. A hook sees only the load, so the value is followed
// from there through registers, local variables, calls and returns.
#pragma once

#include "kernels/programs/machine_code.hpp"
#include "kernels/programs/protocol.hpp"

namespace warpwalk::programs {

// True only if every path computes with the value, compares it, makes an address of it, or hands it to a
// library. `callers` are the hook's. If the program `ended_well`, it took no path that ends in failure.
bool is_load_used(const MachineCode& code, const protocol::Callers& callers, bool ended_well);

}  // namespace warpwalk::programs
