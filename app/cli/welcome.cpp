// `warpwalk` alone: the window on the course, or a first kernel's tree as text where no window can open.
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

#include "app/cli/commands.hpp"
#include "app/cli/reporting.hpp"
#include "app/cli/window_program.hpp"
#include "kernels/catalog/catalog.hpp"
#include "visualizer/replay/replay.hpp"
#include "visualizer/replay/tree_text.hpp"

namespace warpwalk::cli {
namespace {

// Returns the window's exit status, as a shell would give it.
int show_window(const spec::Request& request) {
  const pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    try {
      become_window({request});
    } catch (const InputError& error) {
      std::cerr << error.what() << '\n';
    }
    _exit(exit_unusable);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0) return exit_unusable;
  constexpr int signalled = 128;
  return WIFEXITED(status) ? WEXITSTATUS(status) : signalled + WTERMSIG(status);
}

}  // namespace

int run_welcome() {
  const spec::Request request{std::string(catalog::first_kernel)};
  if (has_display()) {
    if (const int status = show_window({"course"}); status != exit_unusable) return status;
  }
  std::cerr << (has_display() ? "The window could not start" : "There is no display") << ", so here is "
            << catalog::first_kernel
            << " as text. `warpwalk explain lesson:1` prints the first lesson, and `warpwalk --help` lists "
               "what else works without a window.\n";
  std::cout << tree_text(replay::Replay(trace_request(request)));
  return exit_clean;
}

}  // namespace warpwalk::cli
