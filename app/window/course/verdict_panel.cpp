#include "app/window/course/verdict_panel.hpp"

#include <fmt/format.h>

#include "visualizer/replay/wording.hpp"

namespace warpwalk::course {
namespace {

std::string message_to_show(const exercise::Reason& reason, const session::Workspace& workspace) {
  if (!workspace.hides_fixes || !reason.finding) return reason.message;
  const auto& run = workspace.player.run();
  return run ? run->report.findings.at(*reason.finding).message() : "";
}

void show_reason(const CourseContext& context, const exercise::Reason& reason, std::size_t index,
                 Rect& room) {
  Canvas& canvas = context.canvas;
  const diagrams::Theme& theme = canvas.theme();
  session::Player& player = context.main.workspace.player;
  const Rect rect = boxed(canvas, room, theme.wash(theme.error), theme.tint(theme.error), [&](Rect& inside) {
    canvas.label(inside.cut_top(22),
                 reason_heading(reason) + (reason.line > 0 ? fmt::format(", line {}", reason.line) : ""),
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
  const auto tell = [&](const std::string& title, diagrams::Colour colour, const std::string& text) {
    add_text(canvas, room, title, {Face::bold, 20}, colour);
    if (!text.empty()) add_text(canvas, room, text, font::body, theme.muted);
    room.cut_top(8);
  };
  const std::string since = attempt.graded_text == attempt.text.text() ? "" : "You have edited it since. ";
  if (attempt.grading) {
    Rect row = room.cut_top(38).inset(0, 2);
    context.main.commands.cancel |= row_button(canvas, row, Align::right, "Cancel");
    spinner(canvas, row.cut_left(24).centre());
    canvas.label(row.inset(8, 0), "Grading…", {Face::bold, 20}, theme.text);
  } else if (!attempt.trouble.empty()) {
    tell("This cannot be graded here", theme.warning, attempt.trouble);
    return;
  } else if (!attempt.verdict) {
    tell("Not graded yet", theme.text,
         "Your answer must be right, and free of errors, in each of these runs.");
  } else if (attempt.verdict->passed()) {
    tell("Passed. Well done!", theme.good,
         since + "It is right in " + replay::count_of(attempt.verdict->runs_passed, "run") + ".");
  } else {
    const exercise::Verdict& verdict = *attempt.verdict;
    const bool names_run = verdict.has_failing_run && verdict.runs_passed < exercise.trials.size();
    const std::string label = names_run ? exercise.trials[verdict.runs_passed].label : "";
    tell(names_run
             ? fmt::format("Not yet: run {} of {} fails", verdict.runs_passed + 1, exercise.trials.size())
             : "Not yet",
         theme.error, since + (label.empty() ? "" : "That is with " + label + "."));
    for (std::size_t k = 0; k < verdict.reasons.size(); ++k)
      show_reason(context, verdict.reasons[k], k, room);
    return;
  }
  show_trials(canvas, exercise, attempt.verdict && !attempt.grading ? attempt.verdict->runs_passed : 0, room);
}

}  // namespace

std::string reason_heading(const exercise::Reason& reason) {
  if (reason.kind == "finding") return reason.subject;
  if (reason.kind == "result" || reason.kind == "output") return "wrong " + reason.kind;
  if (reason.kind == "budget") return "over budget";
  std::string words = reason.kind;
  std::ranges::replace(words, '-', ' ');
  return words;
}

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
