// All that the window shows of a course: its map or one of its pages, and whatever is open over that.
#pragma once

#include "app/session/lockstep.hpp"
#include "app/window/course/page_screen.hpp"
#include "app/window/panels/export_dialog.hpp"
#include "app/window/panels/open_dialog.hpp"

namespace warpwalk::course {

class CourseScreen {
 public:
  // One frame, between Canvas::begin and Canvas::end.
  session::CourseCommands show(Canvas& canvas, LearnerState& learner);

 private:
  void keep_together(Canvas& canvas, LearnerState& learner);
  void take_keys(const CourseContext& context);
  void show_front(const CourseContext& context, Rect room);
  void show_overlay(const CourseContext& context);

  panels::Focus focus_;
  Scroller map_;
  PageScreen page_;
  std::uint64_t visit_ = 0;
  std::uint64_t placing_ = 0;
  session::Lockstep lockstep_;
  Scroller sheet_;
  std::optional<panels::ExportDialog> export_;
  std::optional<panels::OpenDialog> open_;
};

}  // namespace warpwalk::course
