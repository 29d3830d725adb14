// Describes an instruction for the trace.
#pragma once

#include "kernels/lower/program.hpp"

namespace warpwalk::lower {

Site site_of(const Instruction& instruction, const Kernel& kernel);

}  // namespace warpwalk::lower
