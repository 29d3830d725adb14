#include "app/window/course/answer_panel.hpp"

#include <imgui.h>

#include <algorithm>
#include <utility>

#include "app/window/course/verdict_panel.hpp"
#include "kernels/compiler/stray_characters.hpp"
#include "visualizer/diagrams/drawing_parts.hpp"

namespace warpwalk::course {
namespace {

// Writing at every key would make typing wait for the disk.
constexpr double keeping_delay_seconds = 0.5;
constexpr diagrams::Font strip_font{Face::regular, 14};

bool runs_a_program(const LearnerState& learner) { return learner.page().exercise.value().runs_host_code(); }

void show_answer_tabs(const CourseContext& context, session::Attempt& attempt, Rect row) {
  const auto offer = [&](const char* name, session::Attempt::Tab tab, const char* tooltip) {
    if (!row_button(context.canvas, row, Align::left, name,
                    attempt.tab == tab ? ButtonLook::chosen : ButtonLook::plain, tooltip))
      return;
    attempt.tab = tab;
    attempt.typing = tab == session::Attempt::Tab::answer;
  };
  offer("Your answer", session::Attempt::Tab::answer, "Edit it (Ctrl+E)");
  if (context.main.workspace.player.run())
    offer("Failing run", session::Attempt::Tab::run, "Its line and variables at each step");
  if (attempt.solution) offer("Solution", session::Attempt::Tab::solution, "Your own text stays as it is");
}

// Takes a strip off the bottom of `room`.
void show_strip(Canvas& canvas, Rect& room, const std::string& text, diagrams::Colour colour) {
  const Rect rect =
      room.cut_bottom(paragraph_height(canvas.style(), text, strip_font, room.width - 40) + 18).inset(8, 3);
  canvas.paint(Box{rect, canvas.theme().wash(colour), {canvas.theme().tint(colour)}, 6});
  canvas.paragraph(rect.inset(12, 5.5F), text, strip_font, canvas.theme().text);
}

void show_answer_buttons(const CourseContext& context, const session::Attempt& attempt, Rect& room) {
  Canvas& canvas = context.canvas;
  Rect row = room.cut_bottom(54).inset(12, 9);
  const bool is_program = runs_a_program(context.learner);
  context.commands.add(CourseAction::grade,
                       row_button(canvas, row, Align::right, is_program ? "Run it and grade" : "Grade",
                                  attempt.grading ? ButtonLook::disabled : ButtonLook::primary,
                                  is_program ? "" : "Or press Ctrl+Enter"));
  action_button(context, CourseAction::start_again, row, Align::left, "Start again",
                "Go back to the starter. Ctrl+Z undoes it");
  action_button(context, CourseAction::use_own_editor, row, Align::left, "Use my editor",
                "Save your answer as a file, which is then watched");
  if (is_program)
    show_strip(canvas, room, "Grading runs your whole program on this computer, shut out of your files.",
               canvas.theme().warning);
  if (!attempt.message.empty()) show_strip(canvas, room, attempt.message, canvas.theme().accent);
  if (!context.learner.notice.empty())
    show_strip(canvas, room, context.learner.notice, canvas.theme().warning);
  if (context.learner.record().texts.size() > 1) {
    Rect other = room.cut_bottom(40).inset(12, 4);
    action_button(context, CourseAction::other_text, other, Align::right, "Swap to it", "Both are kept");
    canvas.label(other, "A different answer of yours is kept.", strip_font, canvas.theme().warning);
  }
}

void offer_answer_repair(Canvas& canvas, editing::TextBuffer& text, Rect& room) {
  const auto has_repair = [](const compiler::StrayCharacter& stray) { return stray.plain.has_value(); };
  if (std::ranges::none_of(compiler::find_stray_characters(text.text()), has_repair)) return;
  Rect row = room.cut_bottom(40).inset(12, 4);
  if (row_button(canvas, row, Align::right, "Repair", ButtonLook::plain,
                 "Put plain characters in their place"))
    text.load(compiler::with_plain_characters(text.file_contents()));
  canvas.label(row, "Pasting changed some quotes, dashes or spaces.", strip_font, canvas.theme().warning);
}

}  // namespace

bool AnswerPanel::take_keys(const CourseContext& context, session::Attempt& attempt) {
  const bool was_typing = attempt.typing;
  for (const editor::Keystroke& stroke : read_keystrokes(context.canvas)) {
    const bool turns_page =
        stroke.ctrl && (stroke.key == editor::EditKey::page_up || stroke.key == editor::EditKey::page_down);
    if (stroke.key == editor::EditKey::enter && stroke.ctrl) {
      context.commands.add(CourseAction::grade, !runs_a_program(context.learner));
    } else if (stroke.is_ctrl('e')) {
      attempt.typing = !attempt.typing;
      attempt.tab = session::Attempt::Tab::answer;
      context.learner.ui.pane = Pane::source;
    } else if (stroke.key == editor::EditKey::escape) {
      attempt.typing = false;
    } else if (attempt.typing && !turns_page) {
      panels::copy_to_clipboard(edit_text(attempt.text, stroke, area_.page()));
      area_.follow_cursor();
    }
  }
  return was_typing || attempt.typing;
}

void AnswerPanel::show_editor(const CourseContext& context, session::Attempt& attempt, Rect rect) {
  Canvas& canvas = context.canvas;
  std::vector<editing::LineNote> notes;
  for (const exercise::Reason& reason : attempt.verdict.value_or(exercise::Verdict{}).reasons) {
    if (reason.line == 0) continue;
    // The verdict has the whole of it. A compiler's remark is best read at its line.
    const bool is_compilers = reason.kind == "does-not-run";
    notes.push_back({reason.line - 1, true, is_compilers ? reason.message : reason_heading(reason)});
  }
  const char* while_typing = context.learner.notice.empty()
                                 ? "Esc leaves the editor. Your text is kept as you type."
                                 : "Esc leaves the editor.";
  canvas.label(rect.cut_bottom(22).inset(panels::card_padding, 0),
               attempt.typing ? while_typing : "Click the code to type, or press Ctrl+E.", font::note,
               attempt.typing ? canvas.theme().faint : canvas.theme().accent);
  attempt.typing |= area_.show(canvas, "editor", rect.inset(2, 0), attempt.text, attempt.typing,
                               editing::follow_edits(notes, attempt.graded_text, attempt.text.text()));
}

void AnswerPanel::show_solution(Canvas& canvas, const std::string& solution, Rect rect) {
  if (revealed_) {
    solution_.show_text(canvas, rect, solution);
    return;
  }
  const diagrams::Point middle = rect.centre();
  canvas.paragraph({rect.x + 30, middle.y - 70, rect.width - 60, 60},
                   "You will learn more from a hint and another try.", font::body, canvas.theme().muted,
                   Align::centre);
  revealed_ = button(canvas, {middle.x - 85, middle.y - 18, 170, 36}, "Reveal the solution");
}

void AnswerPanel::show(const CourseContext& context, session::Attempt& attempt, Rect rect) {
  Canvas& canvas = context.canvas;
  const session::Player& player = context.main.workspace.player;
  const auto [run, step] = std::exchange(position_, {player.run().get(), player.step()});
  if (run == position_.first && step != position_.second) attempt.tab = session::Attempt::Tab::run;
  if (!player.run() && attempt.tab == session::Attempt::Tab::run) attempt.tab = session::Attempt::Tab::answer;
  if (attempt.tab != session::Attempt::Tab::answer || canvas.pressed_outside(rect)) attempt.typing = false;

  card(canvas, rect);
  if (attempt.typing) canvas.paint(Box{rect, {}, {canvas.theme().accent, 1.5F}, 8});
  const session::Attempt::Tab tab = attempt.tab;
  show_answer_tabs(context, attempt, rect.cut_top(50).inset(12, 9));
  if (tab == session::Attempt::Tab::run) {
    run_.show(context.main, rect, false);
  } else if (tab == session::Attempt::Tab::solution && attempt.solution) {
    show_solution(canvas, *attempt.solution, rect);
  } else {
    show_answer_buttons(context, attempt, rect);
    offer_answer_repair(canvas, attempt.text, rect);
    show_editor(context, attempt, rect);
  }
}

void AnswerPanel::keep_text(const CourseContext& context, const session::Attempt& attempt) {
  if (attempt.text.text() == attempt.kept_text) {
    keep_due_.reset();
    return;
  }
  keep_due_ = keep_due_.value_or(ImGui::GetTime() + keeping_delay_seconds);
  const double wait = *keep_due_ - ImGui::GetTime();
  if (wait > 0) context.canvas.redraw_in(wait);
  context.commands.add(CourseAction::keep_text, wait <= 0);
}

}  // namespace warpwalk::course
