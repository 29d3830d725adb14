#include "app/window/course/verdict_panel.hpp"

#include <fmt/format.h>

#include "app/session/lesson_labels.hpp"

namespace warpwalk::course {
namespace {

void show_reason(const CourseContext& context, const exercise::Reason& reason, std::size_t index,
                 Rect& room) {
  Canvas& canvas = context.canvas;
  const diagrams::Theme& theme = canvas.theme();
  session::Player& player = context.main.workspace.player;
  const Rect rect = boxed(canvas, room, theme.wash(theme.error), theme.tint(theme.error), [&](Rect& inside) {
    canvas.label(
        inside.cut_top(22),
        session::reason_heading(reason) + (reason.line > 0 ? fmt::format(", line {}", reason.line) : ""),
        {Face::bold, 15}, theme.error);
    add_text(canvas, inside, message_to_show(reason, context.main.workspace), font::body, theme.text);
  });
  const panels::Pointer pointer = canvas.region(fmt::format("reason {}", index), rect, panels::Arrows::taken);
  if (const float stroke = pointer.focused ? canvas.arrow_stroke().y : 0; stroke != 0)
    canvas.scroll_by(48 * stroke);
  if (!player.run() || !reason.step) return;
  if (pointer.hovering) canvas.tooltip("Click to go to its step");
  if (pointer.clicked) player.seek(*reason.step);
}

void show_trials(Canvas& canvas, const exercise::Exercise& exercise, std::size_t passed, Rect& room) {
  const diagrams::Theme& theme = canvas.theme();
  for (std::size_t k = 0; k < exercise.trials.size(); ++k) {
    const std::string& label = exercise.trials[k].heading;
    if (label.empty()) continue;
    Rect row = room.cut_top(34);
    const diagrams::Point at = row.cut_left(24).centre();
    canvas.paint(diagrams::Circle{
        at, 10, k < passed ? theme.good : theme.inset, {k < passed ? theme.good : theme.outline}});
    if (k < passed) {
      canvas.paint(diagrams::Line{{at.x - 5, at.y}, {at.x - 1.5F, at.y + 4}, {theme.panel, 2}});
      canvas.paint(diagrams::Line{{at.x - 1.5F, at.y + 4}, {at.x + 5, at.y - 4}, {theme.panel, 2}});
    }
    row.cut_left(8);
    const float height =
        canvas.paragraph({row.x, row.y + 6, row.width, 3 * row.height}, label, font::label, theme.text);
    room.cut_top(std::max(height + 12 - row.height, 0.0F));
  }
}

void show_outcome(const CourseContext& context, const session::Attempt& attempt, Rect& room) {
  Canvas& canvas = context.canvas;
  const diagrams::Theme& theme = canvas.theme();
  const exercise::Exercise& exercise = context.learner.page().exercise.value();
  if (attempt.grading) {
    Rect row = room.cut_top(38).inset(0, 2);
    context.main.commands.cancel |= row_button(canvas, row, Align::right, "Cancel");
    spinner(canvas, row.cut_left(24).centre());
    canvas.label(row.inset(8, 0), "Grading…", {Face::bold, 20}, theme.text);
  } else {
    const auto [title, text] = grading_outcome(exercise, attempt);
    const bool has_failed = attempt.verdict && !attempt.verdict->passed();
    const diagrams::Colour judged = has_failed ? theme.error : theme.good;
    const diagrams::Colour unjudged = attempt.trouble.empty() ? theme.text : theme.warning;
    add_text(canvas, room, title, {Face::bold, 20}, attempt.verdict ? judged : unjudged);
    if (!text.empty()) add_text(canvas, room, text, font::body, theme.muted);
    room.cut_top(8);
    for (std::size_t k = 0; has_failed && k < attempt.verdict->reasons.size(); ++k)
      show_reason(context, attempt.verdict->reasons[k], k, room);
    if (has_failed || !attempt.trouble.empty()) return;
  }
  show_trials(canvas, exercise, attempt.verdict && !attempt.grading ? attempt.verdict->runs_passed : 0, room);
}

}  // namespace

void VerdictPanel::show(const CourseContext& context, const session::Attempt& attempt, Rect rect) {
  Canvas& canvas = context.canvas;
  if (context.main.workspace.player.run()) {
    const bool tabs = !context.presenting();
    const float most =
        std::max(rect.height - panels::DiagramPanel::least_height(tabs) - panel_gap, rect.height * 0.35F);
    diagram_.show(context.main,
                  rect.cut_bottom(rect.height - std::min(scroller_.height() + 22, most) - panel_gap), tabs);
    rect.cut_bottom(panel_gap);
  }
  card(canvas, rect);
  scroller_.show(canvas, "verdict", rect.inset(2, 10), [&](Rect& room) {
    room = room.inset(panels::card_padding + 2, 2);
    show_outcome(context, attempt, room);
  });
}

}  // namespace warpwalk::course
