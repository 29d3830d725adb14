// How much static shared memory an optimised build of a kernel keeps, at least.
//
// It drops an array that is never read, or whose values go unused, and splits one whose indices are all
// constants. Whatever is in doubt counts as dropped.
#pragma once

#include <cstdint>

#include "kernels/compiler/lower/program.hpp"

namespace warpwalk::lower {

std::uint64_t kept_shared_bytes(const Program& program);

}  // namespace warpwalk::lower
