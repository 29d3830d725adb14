// What the grader will try, and then what it said, above the run that failed.
#pragma once

#include "app/window/course/course_parts.hpp"
#include "app/window/panels/diagram_panel.hpp"

namespace warpwalk::course {

class VerdictPanel {
 public:
  void show(const CourseContext& context, const session::Attempt& attempt, Rect rect);

 private:
  Scroller scroller_;
  panels::DiagramPanel diagram_;
};

}  // namespace warpwalk::course
