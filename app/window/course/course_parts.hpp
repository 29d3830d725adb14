// What every panel of the course is given for a frame, and the parts that they share.
#pragma once

#include "app/session/learner_state.hpp"
#include "app/window/panels/panel.hpp"
#include "app/window/panels/widgets.hpp"

namespace warpwalk::course {

namespace font = diagrams::font;

using diagrams::Align;
using diagrams::Box;
using diagrams::Drawing;
using diagrams::Face;
using diagrams::Rect;
using panels::ButtonLook;
using panels::Canvas;
using panels::Overlay;
using panels::Scroller;
using session::CourseAction;
using session::LearnerState;
using session::Pane;

constexpr float panel_gap = 10;

struct CourseContext {
  Canvas& canvas;
  LearnerState& learner;
  session::CourseCommands& commands;
  const panels::PanelContext& main;    // The page's run.
  const panels::PanelContext* beside;  // Null unless it has a second.
  const panels::PanelContext& leader;  // Whichever is stepped.

  [[nodiscard]] bool presenting() const { return learner.ui.presenting; }
  [[nodiscard]] diagrams::Font prose_font() const {
    return {Face::regular, presenting() || canvas.size().width > 1500 ? 18.0F : 17.0F};
  }
};

// Paints a Drawing whose hits are glossary terms, which the mouse and Tab can reach.
void show_with_terms(Canvas& canvas, const std::string& name, const Drawing& drawing, diagrams::Point origin);

// At the top of `room`, which is cut back.
void show_prose(Canvas& canvas, Rect& room, const std::string& name, const lesson::Prose& prose,
                diagrams::Font font);

// A button as wide as its words, at one end of `row`, which is cut back.
bool row_button(Canvas& canvas, Rect& row, Align end, const std::string& text,
                ButtonLook look = ButtonLook::plain, const std::string& tooltip = {});
// A plain one, which asks for `action`.
void action_button(const CourseContext& context, CourseAction action, Rect& row, Align end,
                   const std::string& text, const std::string& tooltip = {});

}  // namespace warpwalk::course
