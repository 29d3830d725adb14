#include "app/window/answer_file.hpp"

#include <utility>

#include "app/window/panels/text_input.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/system/files.hpp"
#include "kernels/system/locations.hpp"
#include "messages/window.hpp"

namespace warpwalk::window {
namespace {

// A lecturer's lesson is known by its whole path, which keeps its answers apart from a namesake's.
std::filesystem::path answer_path(const progress::PageKey& key, const exercise::Exercise& exercise) {
  const std::optional<std::filesystem::path> data = system::data_folder();
  if (!data) return {};
  return *data / "answers" / std::filesystem::path(key.lesson).relative_path() /
         (exercise.name + exercise.starter.extension().string());
}

}  // namespace

AnswerFile::AnswerFile(session::LearnerState& learner, session::ExerciseController& controller,
                       std::function<void()> wake)
    : controller_(controller),
      exercise_(learner.page().exercise.value()),
      attempt_(learner.attempt.value()),
      own_file_(answer_path(progress::key_of(learner.lesson(), learner.place.value().page), exercise_)),
      watcher_(std::move(wake)) {
  // Another window may have stored a text that this file never held.
  const std::string stored = attempt_.kept_text;
  if (system::disk().is_file(own_file_) && read()) controller.keep_aside(stored);
}

void AnswerFile::create() {
  write();
  panels::copy_to_clipboard(attempt_.own_file);
  if (!attempt_.own_file.empty()) attempt_.message += " Its path is on the clipboard.";
}

void AnswerFile::update() {
  if (attempt_.own_file.empty() || attempt_.text.text() == own_text_) return;
  if (system::is_present(own_file_)) {
    write();
  } else {
    attempt_.own_file.clear();
    attempt_.message.clear();
  }
}

void AnswerFile::write() {
  try {
    if (own_file_.empty()) throw InputError(msg::no_folder_for_answer());
    std::error_code ignored;
    std::filesystem::create_directories(own_file_.parent_path(), ignored);
    // A save from the other editor that has not been heard of yet must survive.
    if (std::filesystem::exists(own_file_, ignored)) {
      if (const std::string theirs = system::disk().text(own_file_);
          theirs != own_text_ && theirs != attempt_.text.text())
        controller_.keep_aside(theirs);
    }
    system::write_file(own_file_, attempt_.text.text());
    read();
  } catch (const InputError& error) {
    attempt_.message = error.what();
  }
}

// Returns whether it holds something new.
bool AnswerFile::read() {
  try {
    const bool watched = watcher_.watch({own_file_});
    const std::string text = system::disk().text(own_file_);
    attempt_.own_file = own_file_.string();
    attempt_.message = "This answer is also in " + attempt_.own_file + ". ";
    attempt_.message +=
        exercise_.runs_host_code() ? "What you save there shows here." : "Each save there is graded.";
    if (!watched)
      attempt_.message = "This system has no file watches left, so press R after saving " + attempt_.own_file;
    if (std::exchange(own_text_, text) == text || text == attempt_.text.text()) return false;
    attempt_.text.load(text);
    own_text_ = attempt_.text.text();
    controller_.keep_text();
    return true;
  } catch (const InputError& error) {
    attempt_.message = error.what();
    return false;
  }
}

}  // namespace warpwalk::window
