#include "kernels/system/sweeper.hpp"

#include <csignal>

#include "kernels/base/error.hpp"
#include "kernels/system/spawn.hpp"

namespace warpwalk::system {

Sweeper::Sweeper(const std::filesystem::path& path) {
  // Twice, since a compiler that works in a folder may take a moment to end.
  constexpr const char* script = R"(exec >/dev/null 2>&1; read -r _
      command -p rm -rf -- "$SWEPT"; command -p sleep 1; command -p rm -rf -- "$SWEPT")";
  try {
    auto [reading, writing] = reading_and_writing_ends();
    // The path is no argument, or `pkill -f warpwalk` would end the sweeper too.
    process_ = spawn({.program = "/bin/sh",
                      .words = {"sh", "-c", script},
                      .descriptors = {{reading.number(), STDIN_FILENO}},
                      .keeps_input = true,
                      .has_own_group = true,
                      .variables = {"SWEPT=" + path.string()}});
    lifeline_ = std::move(writing);
  } catch (const InputError&) {
    process_ = 0;  // The path serves without one.
  }
}

Sweeper::~Sweeper() {
  if (process_ == 0) return;
  kill(process_, SIGKILL);
  wait_status(process_);
}

}  // namespace warpwalk::system
