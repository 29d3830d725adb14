// Finds a model's real compiler and library on this machine, and builds programs with them.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "kernels/base/model.hpp"
#include "kernels/programs/toolchain.hpp"

namespace warpwalk::portability {

struct Installation {
  Model model = Model::cuda;
  std::string found;  // What and where, for the user.

  // Either a compiler, with what follows a source on its command line, or CMake, with its settings.
  std::filesystem::path tool;
  std::vector<std::string> flags;
};

// Throws InputError that says what is missing, and how to install it.
Installation find_installation(Model model);

// Each source becomes a program in `folder`, named by its stem. If one fails, the output says why.
programs::ToolResult build_programs(const Installation& installation,
                                    const std::vector<std::filesystem::path>& sources,
                                    const std::filesystem::path& folder);

// Each model has a folder in it.
std::filesystem::path examples_folder();

}  // namespace warpwalk::portability
