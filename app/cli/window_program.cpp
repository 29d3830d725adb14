#include "app/cli/window_program.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "kernels/base/files.hpp"

namespace warpwalk::cli {

bool has_display() { return environment_variable("DISPLAY") || environment_variable("WAYLAND_DISPLAY"); }

void become_window(const Opening& opening) {
  std::array<std::string, 2> words{sibling_program(window_program).string(), encode(opening)};
  const std::array<char*, 3> arguments{words[0].data(), words[1].data(), nullptr};
  execv(arguments[0], arguments.data());
  throw InputError(words[0], 0, "cannot start it: " + std::generic_category().message(errno));
}

}  // namespace warpwalk::cli
