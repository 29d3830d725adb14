// warpwalk-window [REQUEST [VIEW]]. `warpwalk open` starts it, with the request as JSON.

#include <exception>
#include <iostream>
#include <span>

#include "app/window/desktop_window.hpp"
#include "app/window/runner.hpp"
#include "app/window/state_report.hpp"
#include "kernels/base/files.hpp"
#include "kernels/catalog/catalog.hpp"
#include "visualizer/panels/screen.hpp"

namespace warpwalk {
namespace {

constexpr int cannot_start = 2;
constexpr int failed = 70;

void show_window(const Request& request, std::optional<ViewKind> view) {
  const std::optional<std::string> state_file = environment_variable("WARPWALK_WINDOW_STATE");
  const Style style;
  DesktopWindow window;
  Canvas canvas(style);
  Workspace workspace;
  Screen screen;
  Runner runner(workspace, request, view, DesktopWindow::wake);

  std::optional<double> pause = 0;
  for (std::uint64_t frame = 0; !window.closing(); ++frame) {
    DesktopWindow::wait(pause);
    runner.collect();
    pause.reset();
    if (!window.begin_frame()) continue;
    canvas.begin(display_scale(DesktopWindow::size(), window.density()));
    const Commands commands = screen.show(canvas, workspace);
    canvas.end();
    // Panels that were painted before the input reached theirs need one more frame.
    pause = DesktopWindow::has_input() ? 0 : canvas.next_frame();
    window.end_frame(style.theme.page);
    if (state_file) write_file(*state_file, state_report(workspace, canvas.contents(), frame, !pause));

    if (runner.obey(commands)) pause = 0;
    if (commands.quit) window.close();
    window.set_title(workspace.description.title + " - warpwalk");
  }
  // The runner may take a moment to wind up a large replay.
  window.hide();
}

int run(std::span<char*> arguments) {
  try {
    const Request request =
        arguments.size() > 1 ? decode_request(arguments[1]) : Request{std::string(first_kernel)};
    show_window(request, arguments.size() > 2 ? view_named(arguments[2]) : std::nullopt);
    return 0;
  } catch (const InputError& error) {
    std::cerr << error.what() << '\n';
    return cannot_start;
  } catch (const std::exception& error) {
    std::cerr << "warpwalk-window failed: " << error.what() << '\n';
    return failed;
  }
}

}  // namespace
}  // namespace warpwalk

int main(int argc, char** argv) { return warpwalk::run({argv, static_cast<std::size_t>(argc)}); }
