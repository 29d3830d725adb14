#include <tuple>

#include "app/cli/commands.hpp"
#include "app/cli/window_program.hpp"
#include "kernels/base/files.hpp"
#include "kernels/launch/input.hpp"
#include "kernels/launch/planner.hpp"

namespace warpwalk::cli {
namespace {

// A mistyped name is best told in the terminal. What takes a compiler to find, the window shows.
void check_input(const Request& request) {
  if (names_a_trace(request)) {
    std::ignore = read_file(request.input);
    return;
  }
  const Recipe recipe = recipe_for(request);
  std::ignore = compile_request(recipe, choose_values(recipe.description, request.settings));
}

}  // namespace

int run_open(const Request& request, const std::string& view) {
  if (!view.empty()) Given{"--view", view}.blame([&] { check_view(view); });
  check_input(request);
  if (!has_display()) {
    throw InputError(std::string("there is no display to open a window on. Use `warpwalk check` here, or ") +
                     (names_a_trace(request)
                          ? "copy the trace to a machine with a screen"
                          : "save the run with `warpwalk record` and open that on a machine with a screen"));
  }
  become_window(request, view);
}

}  // namespace warpwalk::cli
