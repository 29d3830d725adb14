// warpwalk-window [OPENING]. `warpwalk open` starts it, with what to open as JSON.

#include <exception>
#include <iostream>
#include <span>

#include "app/session/job_json.hpp"
#include "app/window/application.hpp"
#include "app/window/desktop_window.hpp"
#include "app/window/state_report.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/system/files.hpp"
#include "kernels/system/locations.hpp"

namespace warpwalk::window {
namespace {

constexpr int cannot_start = 2;
constexpr int failed = 70;

void show_window(const session::StartOptions& opening) {
  const std::optional<std::string> state_file = system::environment_variable("WARPWALK_WINDOW_STATE");
  diagrams::Style style{diagrams::Fonts(system::disk())};
  DesktopWindow window;
  panels::Canvas canvas(style);
  Application application(opening, DesktopWindow::wake);

  std::optional<double> pause = 0;
  bool has_quit = false;
  for (std::uint64_t frame = 0; !has_quit; ++frame) {
    DesktopWindow::wait(pause);
    application.collect();
    pause.reset();
    has_quit = window.take_close_request() && application.may_close();
    if (has_quit || !window.begin_frame()) continue;
    style.theme = application.ui().preferences.dark ? diagrams::dark_theme() : diagrams::Theme{};
    canvas.begin(panels::screen_scale(application.ui(), DesktopWindow::size(), window.density()));
    application.show(canvas);
    canvas.end();
    // Panels that were painted before the input reached theirs need one more frame.
    pause = DesktopWindow::has_input() ? 0 : canvas.next_frame();
    window.end_frame(style.theme.page);

    if (application.apply(window.take_dropped())) pause = 0;
    if (state_file)
      system::write_file(*state_file, state_report(application.ui(), application.learner(), canvas.contents(),
                                                   frame, !pause));
    if (application.wants_to_quit()) {
      has_quit = application.may_close();
      pause = 0;
    }
    window.set_full_screen(application.ui().presenting);
    window.set_title(application.ui().main.description.title + " - warpwalk");
  }
  // The runner may take a moment to wind up a large replay.
  window.hide();
}

int run(std::span<char*> arguments) {
  try {
    show_window(arguments.size() > 1 ? session::decode_start_options(arguments[1])
                                     : session::StartOptions{{"course"}});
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
}  // namespace warpwalk::window

int main(int argc, char** argv) { return warpwalk::window::run({argv, static_cast<std::size_t>(argc)}); }
