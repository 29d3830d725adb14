// The window itself: GLFW, an OpenGL context and Dear ImGui's two back ends.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "visualizer/diagrams/drawing.hpp"

struct GLFWwindow;

namespace warpwalk::window {

// There can be only one at a time.
class DesktopWindow {
 public:
  // Throws InputError if there is no display or no OpenGL.
  DesktopWindow();
  DesktopWindow(const DesktopWindow&) = delete;
  DesktopWindow& operator=(const DesktopWindow&) = delete;
  ~DesktopWindow();

  // Sleeps until there is input, a call to wake(), or the end of `seconds`.
  static void wait(std::optional<double> seconds);

  // From any thread.
  static void wake();

  // False if there is nothing to paint on, as when the window is minimised.
  [[nodiscard]] bool begin_frame();
  void end_frame(diagrams::Colour background);

  // Whether this frame took input or left some for the next: ImGui takes one change of a key at a time.
  [[nodiscard]] static bool has_input();

  [[nodiscard]] static diagrams::Size size();

  // How many of the window's pixels the desktop takes for one.
  [[nodiscard]] float density() const;

  // The file that was dropped on it since the last call.
  std::optional<std::string> take_dropped();

  bool take_close_request();
  void hide();
  // On the monitor that holds the window's middle.
  void set_full_screen(bool full);
  void set_title(const std::string& title);

 private:
  struct Glfw {
    Glfw();
    Glfw(const Glfw&) = delete;
    Glfw& operator=(const Glfw&) = delete;
    ~Glfw();
  };

  Glfw glfw_;
  GLFWwindow* window_ = nullptr;  // Destroyed with `glfw_`.
  std::string title_;
  std::optional<std::string> dropped_;
  std::optional<std::array<int, 4>>
      windowed_;  // While it fills the screen: the x, y, width and height to go back to.
};

}  // namespace warpwalk::window
