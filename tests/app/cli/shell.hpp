// Runs the real program from a shell, in a folder of its own, with no display.
#pragma once

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>
#include <string>

#include "kernels/system/locations.hpp"
#include "tests/support/scratch.hpp"

namespace warpwalk::tests {

struct Ran {
  int status = 0;
  std::string out;
  std::string err;
};

class ShellTest : public testing::Test {
 protected:
  static std::filesystem::path build_folder() {
    return system::running_program().parent_path().parent_path();
  }

  [[nodiscard]] Ran run(const std::string& command) const {
    const ScopedVariable here("TEST_FOLDER", folder.path());
    const ScopedVariable path("PATH", build_folder().string() + ":/usr/bin:/bin");
    const std::string script =
        "unset DISPLAY WAYLAND_DISPLAY; cd \"$TEST_FOLDER\" && {\n" + command + "\n} >.out 2>.err";
    const int status = std::system(script.c_str());  // NOLINT(bugprone-command-processor): as a user would.
    return {WEXITSTATUS(status), system::read_file(folder.path() / ".out"),
            system::read_file(folder.path() / ".err")};
  }

  ScratchFolder folder;
};

}  // namespace warpwalk::tests
