#include "app/window/desktop_window.hpp"

#include <glad/glad.h>
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include <algorithm>
#include <span>
#include <utility>

#include "kernels/base/error.hpp"
#include "kernels/system/locations.hpp"
#include "messages/window.hpp"

namespace warpwalk::window {
namespace {

[[noreturn]] void refuse(const Cause& what, const Cause& remedy) {
  const char* detail = nullptr;
  glfwGetError(&detail);
  throw InputError(msg::no_window(what, detail != nullptr ? detail : "", remedy));
}

[[noreturn]] void refuse_gl() { refuse(msg::old_opengl(), msg::install_mesa()); }

GLFWwindow* create_window() {
  int width = 1600;
  int height = 900;
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
    float scale = 1;
    if (glfwGetPlatform() != GLFW_PLATFORM_WAYLAND) glfwGetMonitorContentScale(monitor, &scale, nullptr);
    int free_width = 0;
    int free_height = 0;
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &free_width, &free_height);
    if (free_width > 0 && free_height > 0) {
      width = std::min(static_cast<int>(static_cast<float>(width) * scale), free_width);
      height = std::min(static_cast<int>(static_cast<float>(height) * scale), free_height);
    }
  }
  // ImGui's indices have 16 bits. A frame with more vertices needs the vertex offsets of OpenGL 3.2.
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 2);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  // A talk stays on the projector while its speaker looks at notes on another screen.
  glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  return glfwCreateWindow(width, height, "warpwalk", nullptr, nullptr);
}

GLFWmonitor* monitor_at(int x, int y) {
  int count = 0;
  GLFWmonitor** first = glfwGetMonitors(&count);
  for (GLFWmonitor* monitor : std::span(first, static_cast<std::size_t>(count))) {
    int left = 0;
    int top = 0;
    glfwGetMonitorPos(monitor, &left, &top);
    const GLFWvidmode* mode = glfwGetVideoMode(monitor);
    if (mode != nullptr && x >= left && x < left + mode->width && y >= top && y < top + mode->height)
      return monitor;
  }
  return glfwGetPrimaryMonitor();
}

void* find_gl_function(const char* name) { return reinterpret_cast<void*>(glfwGetProcAddress(name)); }

}  // namespace

DesktopWindow::Glfw::Glfw() {
  // Or GLFW tries Wayland first, whose library complains aloud.
  if (system::environment_variable("DISPLAY") && !system::environment_variable("WAYLAND_DISPLAY"))
    glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
  if (glfwInit() == GLFW_FALSE) refuse(msg::no_display(), msg::forward_display());
}

DesktopWindow::Glfw::~Glfw() { glfwTerminate(); }

DesktopWindow::DesktopWindow() : window_(create_window()) {
  if (window_ == nullptr) refuse_gl();
  glfwSetWindowSizeLimits(window_, 800, 450, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwMakeContextCurrent(window_);
  if (gladLoadGLLoader(find_gl_function) == 0) refuse_gl();
  glfwSwapInterval(1);

  ImGui::CreateContext();
  if (!ImGui_ImplOpenGL3_Init("#version 150")) refuse_gl();
  if ((ImGui::GetIO().BackendFlags & ImGuiBackendFlags_RendererHasVtxOffset) == 0) refuse_gl();
  ImGui_ImplGlfw_InitForOpenGL(window_, true);
  glfwSetWindowUserPointer(window_, this);
  glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
    if (count > 0) static_cast<DesktopWindow*>(glfwGetWindowUserPointer(window))->dropped_ = *paths;
  });
}

DesktopWindow::~DesktopWindow() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

void DesktopWindow::wait(std::optional<double> seconds) {
  if (!seconds) {
    glfwWaitEvents();
  } else if (*seconds > 0) {
    glfwWaitEventsTimeout(*seconds);
  } else {
    glfwPollEvents();
  }
}

void DesktopWindow::wake() { glfwPostEmptyEvent(); }

bool DesktopWindow::begin_frame() {
  int width = 0;
  int height = 0;
  glfwGetFramebufferSize(window_, &width, &height);
  if (width == 0 || height == 0 || glfwGetWindowAttrib(window_, GLFW_ICONIFIED) != 0) return false;
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
  return true;
}

void DesktopWindow::end_frame(diagrams::Colour background) {
  ImGui::Render();
  int width = 0;
  int height = 0;
  glfwGetFramebufferSize(window_, &width, &height);
  glViewport(0, 0, width, height);
  const ImVec4 colour = ImColor(background.red, background.green, background.blue);
  glClearColor(colour.x, colour.y, colour.z, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  glfwSwapBuffers(window_);
}

bool DesktopWindow::has_input() {
  const ImGuiContext& context = *ImGui::GetCurrentContext();
  return !context.InputEventsQueue.empty() || !context.InputEventsTrail.empty();
}

diagrams::Size DesktopWindow::size() { return {ImGui::GetIO().DisplaySize.x, ImGui::GetIO().DisplaySize.y}; }

float DesktopWindow::density() const {
  float scale = 1;
  glfwGetWindowContentScale(window_, &scale, nullptr);
  // Where the framebuffer is already finer than the window's coordinates, ImGui scales by itself.
  return scale / ImGui::GetIO().DisplayFramebufferScale.x;
}

std::optional<std::string> DesktopWindow::take_dropped() { return std::exchange(dropped_, std::nullopt); }

bool DesktopWindow::take_close_request() {
  const bool is_asked = glfwWindowShouldClose(window_) != 0;
  glfwSetWindowShouldClose(window_, GLFW_FALSE);
  return is_asked;
}

void DesktopWindow::hide() { glfwHideWindow(window_); }

void DesktopWindow::set_full_screen(bool full) {
  if (full == windowed_.has_value()) return;
  if (!full) {
    const auto [x, y, width, height] = *windowed_;
    windowed_.reset();
    glfwSetWindowMonitor(window_, nullptr, x, y, width, height, GLFW_DONT_CARE);
    return;
  }
  auto& [x, y, width, height] = windowed_.emplace();
  glfwGetWindowPos(window_, &x, &y);
  glfwGetWindowSize(window_, &width, &height);
  GLFWmonitor* monitor = monitor_at(x + (width / 2), y + (height / 2));
  if (const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr)
    glfwSetWindowMonitor(window_, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}

void DesktopWindow::set_title(const std::string& title) {
  if (title == title_) return;
  title_ = title;
  glfwSetWindowTitle(window_, title.c_str());
}

}  // namespace warpwalk::window
