// An exercise's answer as a file, which the learner's own editor saves and the window watches.
#pragma once

#include <filesystem>
#include <string>

#include "app/session/exercise_controller.hpp"
#include "app/window/editor/file_watcher.hpp"

namespace warpwalk::window {

class AnswerFile final : public session::AnswerCopy {
 public:
  AnswerFile(session::LearnerState& learner, session::ExerciseController& controller,
             std::function<void()> wake);

  void create() override;
  void update() override;
  bool collect() override { return !watcher_.take_saved().empty() && read(); }

 private:
  void write();
  bool read();

  session::ExerciseController& controller_;
  const exercise::Exercise& exercise_;
  session::Attempt& attempt_;
  std::filesystem::path own_file_;  // Empty for a user with no home.
  std::string own_text_;            // As last read from there, or written.
  editor::FileWatcher watcher_;
};

}  // namespace warpwalk::window
