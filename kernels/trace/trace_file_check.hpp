// Checks a trace that came from a file, so that its readers need not.
#pragma once

#include <optional>
#include <string>

#include "kernels/trace/trace.hpp"

namespace warpwalk::inline trace {

// The first index, size or kind that is out of range, in a few words; none if the trace is sound.
std::optional<std::string> find_flaw(const Trace& trace);

}  // namespace warpwalk::inline trace
