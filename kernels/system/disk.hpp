// This machine's files, as the portable core takes them.
#pragma once

#include "kernels/base/files.hpp"

namespace warpwalk::system {

const Files& disk();

// As Files::source, but what is no text comes as it is, since its #include may stand in a comment.
std::string read_header(const std::filesystem::path& path);

}  // namespace warpwalk::system
