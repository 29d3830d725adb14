// A page's own panel: its title and words, its question or task, its controls, and Back and Next.
#pragma once

#include "app/window/course/course_parts.hpp"

namespace warpwalk::course {

class WordsPanel {
 public:
  void show(const CourseContext& context, Rect rect);

  // That would hold it all in a talk, as of the last frame.
  [[nodiscard]] float wanted_height() const { return scroller_.height() + 22; }

 private:
  // What the learner last asked for, which is scrolled into sight when it changes.
  struct Subject {
    bool judged = false;
    std::size_t hints = 0;
    std::uint64_t origin_changes = 0;
    std::optional<std::size_t> finding;
  };

  void show_words(const CourseContext& context, Rect& room);
  void show_task(const CourseContext& context, const exercise::Exercise& exercise, Rect& room);
  void show_results(const CourseContext& context, const panels::PanelContext& of_run, Rect& room);

  Scroller scroller_;
  std::optional<Subject> last_;
};

}  // namespace warpwalk::course
