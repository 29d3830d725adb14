// The files that nvcc names, in its log and in its make rules.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/compiler/source/log.hpp"
#include "kernels/programs/program_build.hpp"

namespace warpwalk::programs {

// `folder` is where the tool ran. Keeps a reference to `files`.
source::FileNamer program_file_namer(const std::filesystem::path& folder, const ProgramFiles& files);

// The first of a build's errors, and the advice to run a kernel alone.
std::vector<Diagnostic> program_errors(std::vector<Diagnostic> errors);

// The files that a make rule from -MD depends on.
std::vector<std::string> dependencies_in(std::string_view rule);

// "util/check.h" for "in1/util/check.h".
std::string header_name(std::string_view path);

}  // namespace warpwalk::programs
