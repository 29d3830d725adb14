// Looks for the barriers that remove a launch's races. Each guess is compiled, run and analysed.
#pragma once

#include <span>

#include "app/session/fixes/tested_fix.hpp"
#include "kernels/launch/platform.hpp"

namespace warpwalk::fixes {

// `trace` is the request's, and `launches` are its racy_launches(). It gives nothing for a saved trace,
// or for a race that is no matter for a barrier.
TestedFixes test_fixes(const launch::Platform& platform, const spec::Request& request, const Trace& trace,
                       std::span<const std::uint32_t> launches);

}  // namespace warpwalk::fixes
