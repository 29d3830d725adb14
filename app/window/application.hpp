// The window's two modes, the course and the workspace: which is in sight, the ways between them, and the
// preferences that they share.
#pragma once

#include "app/session/course_controller.hpp"
#include "app/window/course/course_screen.hpp"
#include "app/window/exporter.hpp"
#include "app/window/panels/screen.hpp"
#include "app/window/ui_controller.hpp"

namespace warpwalk::window {

class Application {
 public:
  // `wake` is called, from another thread, when there is something to collect.
  Application(const session::StartOptions& opening, std::function<void()> wake);

  // Of the mode in sight.
  [[nodiscard]] session::UiState& ui() { return in_course_ ? course_->learner.ui : workspace_->ui; }
  // Null in the workspace.
  [[nodiscard]] const session::LearnerState* learner() const {
    return in_course_ ? &course_->learner : nullptr;
  }

  void collect();
  // One frame, between Canvas::begin and Canvas::end.
  void show(panels::Canvas& canvas);
  // Carries out what that frame asked for. Returns whether anything changed.
  bool apply(const std::optional<std::string>& dropped_file);
  [[nodiscard]] bool wants_to_quit() const { return commands_.ui.quit; }
  // If that would lose what the user typed, the first call shows why not, and gives false.
  bool may_close();

 private:
  struct CourseMode {
    CourseMode(const session::FrontEnd& front_end, devices::DeviceChoice device);

    session::LearnerState learner;
    course::CourseScreen screen;
    session::CourseController controller;
    Exporter exporter;
  };
  struct WorkspaceMode {
    WorkspaceMode(const session::FrontEnd& front_end, const session::StartOptions& opening)
        : controller(ui, front_end, opening), exporter(ui, front_end.wake) {}

    session::UiState ui;
    panels::Screen screen;
    UiController controller;
    Exporter exporter;
  };

  void open(const session::StartOptions& opening);
  void enter(bool course);
  bool apply_in_course();
  bool apply_in_workspace();
  void use_settings_file(const std::function<void(const std::filesystem::path&)>& use);

  session::FrontEnd front_end_;
  devices::DeviceChoice device_;
  session::Preferences saved_;
  std::string preferences_note_;
  std::unique_ptr<CourseMode> course_;  // Each is null until it is first entered.
  std::unique_ptr<WorkspaceMode> workspace_;
  bool in_course_ = false;
  session::CourseCommands commands_;  // In the workspace, only their `ui` is used.
};

}  // namespace warpwalk::window
