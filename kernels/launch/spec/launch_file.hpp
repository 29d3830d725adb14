// Reads a launch file. docs/launch-files.md describes the format.
#pragma once

#include <filesystem>

#include "kernels/base/files.hpp"
#include "kernels/launch/spec/recipe.hpp"

namespace warpwalk::spec {

constexpr int launch_file_version = 1;

// Throws InputError with the file and line. Expressions that use parameters are checked when a plan is made.
Recipe read_launch_file(const std::filesystem::path& path, const Files& files);

}  // namespace warpwalk::spec
