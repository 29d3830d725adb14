// The panels of one page, in their places. Each visit to a page has a new one.
#pragma once

#include "app/window/course/answer_panel.hpp"
#include "app/window/course/verdict_panel.hpp"
#include "app/window/course/words_panel.hpp"

namespace warpwalk::course {

class PageScreen {
 public:
  // First in a frame. Returns whether the editor has the keyboard.
  bool take_keys(const CourseContext& context);
  void show(const CourseContext& context, Rect room);

 private:
  struct RunPanels {
    panels::DiagramPanel diagram;
    panels::CodeColumn code;
    PlainCodePanel plain;
  };

  void show_desk(const CourseContext& context, Rect room);
  void show_talk(const CourseContext& context, Rect room);
  void show_stepping(const CourseContext& context, Rect rect);
  void show_stage(const CourseContext& context, Rect rect);
  void show_table(const CourseContext& context, Rect rect);
  void show_code(const CourseContext& context, Rect rect);
  void show_half(const CourseContext& context, const panels::PanelContext& of_run, Rect rect);
  void show_paused_source(const CourseContext& context, bool second, Rect rect);

  WordsPanel words_;
  std::array<RunPanels, 2> runs_;
  Scroller stage_;
  VersionsPanel versions_;
  AnswerPanel answer_;
  VerdictPanel verdict_;
  panels::CachedDrawing scrubber_;
};

}  // namespace warpwalk::course
