// The platform on Linux: the disk, NVIDIA's toolkit, the host's compiler and any GPU.
#pragma once

#include "kernels/launch/platform.hpp"
#include "kernels/programs/program_build.hpp"

namespace warpwalk::native {

const launch::Platform& native_platform();

programs::ProgramSources program_sources(const spec::Request& request);

}  // namespace warpwalk::native
