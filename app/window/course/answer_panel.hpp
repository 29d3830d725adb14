// An exercise's code: the learner's answer in the editor, the run that failed, and a solution.
#pragma once

#include "app/window/course/code_panels.hpp"
#include "app/window/panels/code_column.hpp"
#include "app/window/panels/text_input.hpp"

namespace warpwalk::course {

class AnswerPanel {
 public:
  // First in a frame. Returns whether the editor has the keyboard.
  bool take_keys(const CourseContext& context, session::Attempt& attempt);
  void show(const CourseContext& context, session::Attempt& attempt, Rect rect);
  // Last in a frame.
  void keep_text(const CourseContext& context, const session::Attempt& attempt);

 private:
  void show_editor(const CourseContext& context, session::Attempt& attempt, Rect rect);
  void show_solution(Canvas& canvas, const std::string& solution, Rect rect);

  panels::TextArea area_{editor::EditorView::Look::source};
  panels::CodeColumn run_;
  PlainCodePanel solution_;
  bool revealed_ = false;
  // The failing run and its step, in the last frame.
  std::pair<const diagrams::LoadedRun*, std::uint32_t> position_;
  std::optional<double> keep_due_;
};

}  // namespace warpwalk::course
