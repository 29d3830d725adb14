// Shuts a process, and all that it starts, out of every file but some. It needs no root.
#pragma once

#include <filesystem>
#include <vector>

namespace warpwalk::system {

// Absolute paths of files, or of folders with all that they hold. One that is not there is passed over.
struct Sandbox {
  std::vector<std::filesystem::path> readable;  // They may also be run.
  std::vector<std::filesystem::path> writable;
  std::filesystem::path empty_folder;  // For the sandbox's own use.
};

// The process must have one thread, and should change its working folder next. Descriptors that are open
// stay usable. False if the system offers neither Landlock nor user namespaces: then nothing is shut.
[[nodiscard]] bool enter_sandbox(const Sandbox& sandbox);

// By their names alone. A path lies within itself.
bool lies_within(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace warpwalk::system
