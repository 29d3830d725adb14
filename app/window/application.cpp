#include "app/window/application.hpp"

#include <iostream>
#include <utility>

#include "app/window/answer_file.hpp"
#include "app/window/settings_file.hpp"
#include "app/worker/worker_client.hpp"
#include "kernels/catalog/catalog.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/system/locations.hpp"
#include "lessons/engine/progress/file/progress_file.hpp"
#include "messages/window.hpp"

namespace warpwalk::window {

Application::CourseMode::CourseMode(const session::FrontEnd& front_end, devices::DeviceChoice device)
    : controller(learner, front_end, device, progress::progress_file_in(system::data_folder()),
                 [&](session::LearnerState& shown, session::ExerciseController& exercise) {
                   return std::make_unique<AnswerFile>(shown, exercise, front_end.wake);
                 }),
      exporter(learner.ui, front_end.wake) {}

Application::Application(const session::StartOptions& opening, std::function<void()> wake)
    : front_end_{system::disk(),
                 [](session::JobQueue::Deliver deliver) {
                   return std::make_unique<worker::WorkerClient>(system::sibling_program("warpwalk"),
                                                                 std::move(deliver));
                 },
                 std::move(wake)},
      device_(opening.request.device) {
  use_settings_file([&](const std::filesystem::path& path) { saved_ = load_preferences(path); });
  if (!preferences_note_.empty()) std::cerr << preferences_note_ << '\n';
  open(opening);
}

void Application::use_settings_file(const std::function<void(const std::filesystem::path&)>& use) {
  try {
    const std::optional<std::filesystem::path> folder = system::config_folder();
    if (!folder) throw InputError(msg::no_home_folder());
    use(*folder / "settings.json");
    preferences_note_.clear();
  } catch (const InputError& error) {
    preferences_note_ = std::string("Settings are not saved: ") + error.what();
  }
}

void Application::enter(bool course) {
  in_course_ = course;
  ui().preferences = saved_;
  ui().preferences_note = preferences_note_;
  ui().presenting = false;
}

void Application::open(const session::StartOptions& opening) {
  const bool is_course = lesson::names_a_course(opening.request.input, system::disk());
  if (is_course) {
    if (!course_) course_ = std::make_unique<CourseMode>(front_end_, device_);
    course_->controller.open(opening.request.input, opening.page);
  } else if (!workspace_ || workspace_->controller.may_close(editor::Closing::workspace)) {
    workspace_.reset();  // First, to let go of its draft.
    workspace_ = std::make_unique<WorkspaceMode>(front_end_, opening);
  }
  enter(is_course);
}

bool Application::may_close() {
  const bool keeps_workspace = workspace_ && !workspace_->controller.may_close(editor::Closing::window);
  if (!keeps_workspace && (!course_ || course_->controller.may_close())) return true;
  enter(!keeps_workspace);
  return false;
}

void Application::collect() {
  (in_course_ ? course_->exporter : workspace_->exporter).collect();
  in_course_ ? course_->controller.collect() : workspace_->controller.collect();
}

void Application::show(panels::Canvas& canvas) {
  if (in_course_) {
    commands_ = course_->screen.show(canvas, course_->learner);
  } else {
    workspace_->ui.has_page = course_ && course_->learner.place;
    commands_ = {.ui = workspace_->screen.show(canvas, workspace_->ui)};
  }
}

bool Application::apply_in_course() {
  const bool changed = course_->controller.apply(commands_);
  if (changed) course_->controller.collect();
  if (commands_.has(session::CourseAction::catalog)) {
    workspace_ ? enter(false) : open({{.input = std::string(catalog::first_kernel), .device = device_}});
    workspace_->screen.offer_kernels(workspace_->ui);
  }
  if (!commands_.has(session::CourseAction::take_to_workspace)) return changed;
  if (const std::optional<spec::Request> request = course_->controller.page_request()) {
    open({*request, std::string(to_string(ui().main.player.view))});
    ui().main.editing.editor_open = !ui().main.editing.source.empty();
  }
  return true;
}

bool Application::apply_in_workspace() {
  const session::UiCommands& commands = commands_.ui;
  // A lesson whose JSON was broken could not be told from a launch file.
  if (const std::string input = ui().main.entries.at(ui().main.entry).input;
      commands.main.run_again && lesson::names_a_course(input, system::disk())) {
    open({{input}});
    return true;
  }
  const bool changed = workspace_->controller.apply(commands);
  if (!commands.to_map && !commands.to_page) return changed;
  course_ ? enter(true) : open({{"course"}});
  if (commands.to_map && course_->learner.place) course_->controller.go(std::nullopt);
  return true;
}

bool Application::apply(const std::optional<std::string>& dropped_file) {
  const bool preferred = std::exchange(saved_, ui().preferences) != ui().preferences;
  if (preferred) {
    use_settings_file([&](const std::filesystem::path& path) { save_preferences(path, saved_); });
    ui().preferences_note = preferences_note_;
  }
  std::optional<std::string>& file = commands_.ui.main.edit.open;
  if (dropped_file) file = dropped_file;
  if (file && (lesson::names_a_course(*file, system::disk()) || !workspace_)) {
    open({{.input = *file, .device = device_}});
    return true;
  }
  if (file && in_course_) enter(false);
  const bool exported = (in_course_ ? course_->exporter : workspace_->exporter).apply(commands_.ui);
  return (in_course_ ? apply_in_course() : apply_in_workspace()) || preferred || exported;
}

}  // namespace warpwalk::window
