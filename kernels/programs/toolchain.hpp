// nvcc and the host's compiler, for what NVRTC cannot build: anything with host code.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace warpwalk::programs {

// A file's path, size and time of change, as a cache key.
std::string file_identity(const std::filesystem::path& path);

struct Toolchain {
  std::filesystem::path nvcc;
  std::filesystem::path host_compiler;
  std::filesystem::path addr2line;
  std::filesystem::path objdump;
  std::filesystem::path cuda_libraries;  // The folder of libcudart.
  std::vector<std::string> link_flags;   // For the host compiler, so that its programs find its libraries.
  std::vector<std::string> own_folders;  // The headers under these are not the user's.

  // Differs between any two installations.
  [[nodiscard]] std::string identity() const { return file_identity(nvcc) + file_identity(host_compiler); }
};

// That of the environment which built us; without one, the toolkit's nvcc and the g++ on the PATH.
// Throws InputError if either is missing.
Toolchain find_toolchain();

std::optional<std::filesystem::path> find_on_path(const std::string& name);

struct ToolResult {
  bool succeeded = false;
  std::string output;            // Standard output and standard error.
  bool reached_a_limit = false;  // Then `output` only says which.
};

// Runs words[0] in `folder`, within a compiler's limits. Throws InputError if it cannot be started.
ToolResult run_tool(const std::vector<std::string>& words, const std::filesystem::path& folder);

}  // namespace warpwalk::programs
