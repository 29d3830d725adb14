// The .wwt file: a versioned header, then compressed chunks. docs/file-formats.md describes it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "kernels/base/files.hpp"
#include "kernels/trace/trace.hpp"

namespace warpwalk::inline trace {

// Every index in the result is in range, and every recorded access that was not skipped lies within its
// array. Line numbers may lie past the end of their file, and records need not follow a path that the kernel
// has. Throws InputError for a file that is missing, foreign, damaged or newer.
Trace load_trace(const std::filesystem::path& path, const Files& files);

// The same, on the file's bytes. `name` is for messages.
std::string encode_trace(const Trace& trace);
Trace decode_trace(std::string_view bytes, const std::string& name);

}  // namespace warpwalk::inline trace
