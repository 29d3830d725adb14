#include "app/cli/window_program.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "kernels/system/locations.hpp"
#include "messages/commands.hpp"

namespace warpwalk::cli {
namespace {

// The keyboard libraries that an install carries would look for their tables where they were built.
void use_system_table(const char* variable, const char* folder) {
  if (access(folder, R_OK) == 0) setenv(variable, folder, /*replace=*/0);
}

}  // namespace

bool has_display() {
  return system::environment_variable("DISPLAY") || system::environment_variable("WAYLAND_DISPLAY");
}

void become_window(const session::StartOptions& opening) {
  use_system_table("XLOCALEDIR", "/usr/share/X11/locale");
  use_system_table("XKB_CONFIG_ROOT", "/usr/share/X11/xkb");
  std::array<std::string, 2> words{system::sibling_program(window_program).string(), encode(opening)};
  const std::array<char*, 3> arguments{words[0].data(), words[1].data(), nullptr};
  execv(arguments[0], arguments.data());
  throw InputError(words[0], 0, msg::cannot_start_window(std::generic_category().message(errno)));
}

}  // namespace warpwalk::cli
