// The .wwt file: a versioned header, then compressed chunks. docs/file-formats.md describes it.
#pragma once

#include <filesystem>

#include "kernels/trace/trace.hpp"

namespace warpwalk {

// Replaces the file in one step, or throws InputError and leaves it as it was.
void save_trace(const Trace& trace, const std::filesystem::path& path);

// Every index in the result is in range. Throws InputError for a file that is missing, foreign, damaged or
// newer.
Trace load_trace(const std::filesystem::path& path);

}  // namespace warpwalk
