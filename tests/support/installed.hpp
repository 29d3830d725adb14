// Whether a program that a test or a benchmark needs is on the PATH.
#pragma once

#include <unistd.h>

#include <filesystem>
#include <sstream>
#include <string>

#include "kernels/system/files.hpp"
#include "kernels/system/locations.hpp"

namespace warpwalk::tests {

inline bool is_installed(const std::string& program) {
  std::istringstream folders(system::environment_variable("PATH").value_or(""));
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (access((std::filesystem::path(folder) / program).c_str(), X_OK) == 0) return true;
  }
  return false;
}

}  // namespace warpwalk::tests
