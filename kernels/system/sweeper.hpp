// Removes a path if this process dies, even of SIGKILL, while the Sweeper lives.
#pragma once

#include <sys/types.h>

#include <filesystem>

#include "kernels/system/descriptor.hpp"

namespace warpwalk::system {

class Sweeper {
 public:
  // The path need not exist yet.
  explicit Sweeper(const std::filesystem::path& path);
  Sweeper(const Sweeper&) = delete;
  Sweeper& operator=(const Sweeper&) = delete;
  // Leaves the path alone.
  ~Sweeper();

 private:
  pid_t process_ = 0;    // It removes the path...
  Descriptor lifeline_;  // ...once this closes.
};

}  // namespace warpwalk::system
