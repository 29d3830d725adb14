// Reading and writing whole files.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace warpwalk::system {

// Throws InputError with the path and the cause.
std::string read_file(const std::filesystem::path& path);

// Replaces the file in one step, or throws InputError and leaves it as it was. Its folder must exist.
// A kill leaves nothing beside it. A device or a pipe, such as /dev/stdout, is simply written to.
void write_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace warpwalk::system
