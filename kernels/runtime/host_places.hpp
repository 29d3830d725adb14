// From a program's return addresses to the user's lines.
#pragma once

#include <vector>

#include "kernels/runtime/program_build.hpp"
#include "kernels/runtime/protocol.hpp"

namespace warpwalk::runtime {

// For each chain, its innermost line in the user's files, or line 0.
std::vector<Place> places_of(const BuiltProgram& program, const std::vector<protocol::Callers>& chains);

}  // namespace warpwalk::runtime
