// Panels of code that is not being stepped: one file, or two versions of a program.
#pragma once

#include "app/window/course/course_parts.hpp"

namespace warpwalk::course {

class PlainCodePanel {
 public:
  // `marked` is a line to light and keep in sight, from 1.
  void show(Canvas& canvas, Rect rect, const std::string& name, std::string_view text,
            std::uint32_t marked = 0, bool paused = true);
  // With no card or heading.
  void show_text(Canvas& canvas, Rect rect, std::string_view text, std::uint32_t marked = 0);

 private:
  Scroller scroller_;
  std::pair<std::uint32_t, float> revealed_;  // The line, and the panel's height then.
};

class VersionsPanel {
 public:
  // There must be two at least. It opens with the link `marked` lit, if there is one.
  void show(Canvas& canvas, Rect rect, const std::vector<lesson::CodeVersion>& versions,
            const std::string& marked);

 private:
  void show_choosers(Canvas& canvas, Rect& room, const std::vector<lesson::CodeVersion>& versions);
  bool show_legend(Canvas& canvas, Rect& room, const std::vector<std::string>& names, std::string& hovered);

  std::array<std::size_t, 2> chosen_{0, 1};
  int frames_ = 0;
  std::string pinned_;
  std::string hovered_;
  Scroller scroller_;
};

}  // namespace warpwalk::course
