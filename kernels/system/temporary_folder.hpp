// A new folder under $TMPDIR or /tmp, removed with all that it holds, even if this process is killed.
#pragma once

#include <filesystem>
#include <string_view>

#include "kernels/system/sweeper.hpp"

namespace warpwalk::system {

class TemporaryFolder {
 public:
  // Its name starts with `prefix`. Throws InputError if it cannot be made.
  explicit TemporaryFolder(std::string_view prefix = "warpwalk-");
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  // Absolute, and through no link.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  Sweeper sweeper_{path_};
};

}  // namespace warpwalk::system
