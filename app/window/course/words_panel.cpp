#include "app/window/course/words_panel.hpp"

#include <fmt/format.h>

#include "app/session/lesson_labels.hpp"
#include "app/window/course/course_bar.hpp"
#include "app/window/course/layout/map_layout.hpp"
#include "app/window/course/prediction_panel.hpp"
#include "app/window/panels/cards.hpp"
#include "app/window/panels/side_panel.hpp"

namespace warpwalk::course {
namespace {

constexpr diagrams::Font aside_font{Face::regular, 14};

void show_position(const CourseContext& context, Rect& room) {
  Canvas& canvas = context.canvas;
  const LearnerState& learner = context.learner;
  const progress::PagePlace place = learner.place.value();
  Rect row = room.cut_top(24);
  canvas.label(row.cut_left(100), fmt::format("Page {} of {}", place.page + 1, learner.lesson().pages.size()),
               aside_font, canvas.theme().muted);
  Drawing strip;
  const std::vector<Rect> pieces =
      layout::add_page_strip(strip, canvas.theme(), row.inset(0, 9), learner.lesson(), learner.progress);
  strip.add(Box{pieces.at(place.page).inset(0, -1.5F), canvas.theme().accent, {}, 4});
  canvas.paint(strip, {});
  const panels::Pointer pointer = canvas.region("pages", row, panels::Arrows::taken);
  if (pointer.focused) {
    if (const float stroke = canvas.arrow_stroke().x; stroke != 0)
      context.commands.go = neighbour_of(learner.course.value(), place, stroke > 0);
    return;
  }
  for (std::size_t k = 0; k < pieces.size() && pointer.hovering; ++k) {
    if (!pieces[k].inset(-1.5F, -10).contains(pointer.at)) continue;
    canvas.tooltip(fmt::format("{}. {}", k + 1, learner.lesson().pages[k].title));
    if (pointer.clicked) context.commands.go = progress::PagePlace{place.lesson, k};
  }
}

void show_turning(const CourseContext& context, Rect row) {
  Canvas& canvas = context.canvas;
  const LearnerState& learner = context.learner;
  const lesson::Course& course = learner.course.value();
  const progress::PagePlace place = learner.place.value();
  const std::optional<progress::PagePlace> back = neighbour_of(course, place, false);
  const std::optional<progress::PagePlace> next = neighbour_of(course, place, true);
  if (button(canvas, row.cut_left(90), "Back", back ? ButtonLook::plain : ButtonLook::disabled,
             "The page before (B)"))
    context.commands.go = back;
  const bool waits = learner.is_asking() || (learner.attempt && !learner.record().passed);
  const bool leaves = next && next->lesson != place.lesson;
  const char* name = leaves ? "Next lesson" : "Next page";
  const bool clicked = button(
      canvas, row.cut_right(130), next ? name : "Finish", waits ? ButtonLook::plain : ButtonLook::primary,
      leaves ? progress::numbered_title(course.lessons[next->lesson]) + " (N)" : "Or press N");
  if (clicked) context.commands.go = next;
  context.commands.add(CourseAction::map, clicked && !next);
}

bool link_row(Canvas& canvas, Rect& room, const std::string& text, const std::string& tooltip) {
  const float width = std::min(canvas.text_width(text) + 14, room.width + 12);
  return text_button(canvas, text, room.cut_top(30).inset(-6, 0).cut_left(width), text, tooltip);
}

// On a core lesson's last page, where the route leaves the course's order.
void show_core_link(const CourseContext& context, Rect& room) {
  const LearnerState& learner = context.learner;
  const std::vector<lesson::Lesson>& lessons = learner.course.value().lessons;
  const auto [lesson, page] = learner.place.value();
  if (!learner.lesson().is_core || page + 1 < learner.lesson().pages.size()) return;
  std::size_t next = lesson + 1;
  while (next < lessons.size() && !lessons[next].is_core) ++next;
  if (next < lessons.size() && next > lesson + 1 &&
      link_row(context.canvas, room, "Core route: on to lesson " + lessons[next].number, lessons[next].title))
    context.commands.go = progress::PagePlace{next};
}

void show_controls(const CourseContext& context, Rect& room) {
  Canvas& canvas = context.canvas;
  const LearnerState& learner = context.learner;
  for (std::size_t k = 0; k < context.main.workspace.description.settings.size(); ++k)
    show_setting(context.main, room, k);
  if (!learner.page().shuffles) return;
  room.cut_top(12);
  Rect row = room.cut_top(34);
  action_button(context, CourseAction::shuffle, row, Align::left, "Shuffle",
                "Run the threads in another legal order (U)");
  if (learner.choices.schedule)
    context.commands.add(CourseAction::unshuffle,
                         close_button(canvas, "Return to the page's order", row.cut_right(24)));
  canvas.label(row.inset(6, 0), order_text(learner), font::label, canvas.theme().muted);
}

void show_links(const CourseContext& context, Rect& room) {
  Canvas& canvas = context.canvas;
  const LearnerState& learner = context.learner;
  const lesson::LessonPage& page = learner.page();
  room.cut_top(10);
  if (learner.is_recording && learner.runs.run) {
    const DeviceInfo& device = learner.runs.run->replay.trace().device;
    add_text(canvas, room,
             device.kind == DeviceKind::gpu
                 ? fmt::format("This run was recorded earlier, on a real GPU: {}.", device.name)
                 : "This run was recorded earlier.",
             aside_font, canvas.theme().muted);
  }
  if (page.run && !page.exercise && !learner.is_asking()) {
    const bool is_program = page.run->kind == lesson::PageInput::Kind::program;
    const char* warning = "It runs with your rights, and is not sandboxed";
    if (is_program && learner.is_recording)
      context.commands.add(CourseAction::run_program,
                           link_row(canvas, room, "Run this program here", warning));
    if (page.run->kind != lesson::PageInput::Kind::trace) {
      context.commands.add(
          CourseAction::take_to_workspace,
          link_row(canvas, room, is_program ? "Run and edit this program" : "Edit this kernel",
                   is_program ? warning : "Open it in the workspace, with every slider and panel"));
    }
  }
  show_core_link(context, room);
  // An answer has it under its text.
  if (!learner.notice.empty() && !learner.attempt)
    add_text(canvas, room, learner.notice, aside_font, canvas.theme().warning);
}

// For a wide, low band, where each paragraph would waste most of a line.
lesson::Prose run_together(const lesson::Prose& prose) {
  lesson::Paragraph whole;
  for (const lesson::Paragraph& paragraph : prose) {
    whole.spans.push_back({paragraph.bullet ? " • " : " "});
    whole.spans.insert(whole.spans.end(), paragraph.spans.begin(), paragraph.spans.end());
  }
  return {whole};
}

void show_lesson_problems(Canvas& canvas, Rect& room, const std::vector<Diagnostic>& problems) {
  if (problems.empty()) return;
  const diagrams::Theme& theme = canvas.theme();
  boxed(canvas, room, theme.wash(theme.error), theme.tint(theme.error), [&](Rect& inside) {
    add_text(canvas, inside, "This page has a mistake. Fix it, then press R.", {Face::bold, 14}, theme.error);
    for (const Diagnostic& problem : problems)
      add_text(canvas, inside, to_string(problem, {FrontEndKind::window}), aside_font, theme.text);
  });
}

}  // namespace

void WordsPanel::show_task(const CourseContext& context, const exercise::Exercise& exercise, Rect& room) {
  Canvas& canvas = context.canvas;
  const diagrams::Theme& theme = canvas.theme();
  const lesson::Glossary& glossary = context.learner.course.value().glossary;
  const progress::PageRecord record = context.learner.record();
  const diagrams::Colour colour = record.passed ? theme.good : theme.accent;
  boxed(canvas, room, theme.wash(colour), theme.tint(colour), [&](Rect& inside) {
    inside = inside.inset(2, 0);
    Rect heading = inside.cut_top(22);
    canvas.label(heading, exercise.finds_a_bug ? "FIND THE BUG" : "EXERCISE", {Face::bold, 14}, colour);
    if (record.passed) canvas.label(heading, "Passed", {Face::bold, 14}, colour, Align::right);
    show_prose(canvas, inside, "task", session::lenient_prose(exercise.task, glossary), context.prose_font());
  });
  const std::size_t shown = std::min(record.hints, exercise.hints.size());
  for (std::size_t k = 0; k < shown; ++k) {
    const Rect rect = boxed(canvas, room, theme.inset, theme.border, [&](Rect& inside) {
      canvas.label(inside.cut_top(22), fmt::format("Hint {}", k + 1), {Face::bold, 14}, theme.muted);
      show_prose(canvas, inside, fmt::format("hint {}", k),
                 session::lenient_prose(exercise.hints[k], glossary), font::body);
    });
    if (last_ && last_->hints == k) scroller_.reveal(canvas, rect);
  }
  if (shown == exercise.hints.size()) return;
  Rect row = room.cut_top(34);
  action_button(context, CourseAction::hint, row, Align::left, "Give me a hint");
  canvas.label(row.inset(6, 0), fmt::format("{} left", exercise.hints.size() - shown), font::label,
               theme.muted);
}

void WordsPanel::show_results(const CourseContext& context, const panels::PanelContext& of_run, Rect& room) {
  Canvas& canvas = context.canvas;
  const session::Workspace& workspace = of_run.workspace;
  const auto& run = workspace.player.run();
  if (!run) return;
  const bool is_main = &of_run == &context.main;
  const std::set<lesson::PagePanel>& panels = context.learner.page().panels;
  room.cut_top(10);
  if (workspace.origin.is_open()) {
    const Rect rect = show_origin(of_run, room);
    if (is_main && last_ && last_->origin_changes != workspace.origin.changes())
      scroller_.reveal(canvas, rect);
  }
  if (context.learner.attempt) return;  // The verdict has its findings.
  for (std::size_t k = 0; k < run->report.findings.size(); ++k) {
    const bool marked = workspace.player.finding() == k;
    // One that the page's moment marks may be the next page's news, unlike one that the learner clicked.
    if (!panels.contains(lesson::PagePanel::findings) &&
        (!marked || (is_main && context.learner.shown.finding == k)))
      continue;
    const Rect rect = show_finding(of_run, room, k);
    if (is_main && marked && last_ && last_->finding != k && context.learner.shown.finding != k)
      scroller_.reveal(canvas, rect);
  }
  if (panels.contains(lesson::PagePanel::output)) show_output(canvas, room, *run);
}

void WordsPanel::show_words(const CourseContext& context, Rect& room) {
  Canvas& canvas = context.canvas;
  const LearnerState& learner = context.learner;
  const lesson::LessonPage& page = learner.page();
  if (!context.presenting()) show_position(context, room);
  add_text(canvas, room, page.title, {Face::bold, 24}, canvas.theme().text);
  room.cut_top(6);
  show_lesson_problems(canvas, room, learner.shown.problems);
  // A talk has room for the answer only in the place of what led to it.
  const bool answered = learner.predicting.judgement.has_value();
  if (!context.presenting() || !answered) {
    show_prose(
        canvas, room, "text",
        context.presenting() && room.width > 900 ? run_together(learner.shown.text) : learner.shown.text,
        context.prose_font());
    if (!learner.shown.text.empty()) room.cut_top(14);
    if (page.exercise) show_task(context, *page.exercise, room);
  }
  if (learner.shown.prediction) {
    const Rect rect = show_prediction(context, *learner.shown.prediction, room);
    if (last_ && last_->judged != answered) scroller_.reveal(canvas, rect);
  }
}

void WordsPanel::show(const CourseContext& context, Rect rect) {
  Canvas& canvas = context.canvas;
  card(canvas, rect);
  const Rect turning = context.presenting() ? Rect{} : rect.cut_bottom(58);
  scroller_.show(canvas, "words", rect.inset(2, 10), [&](Rect& room) {
    room = room.inset(panels::card_padding + 2, 0);
    show_words(context, room);
    if (!context.presenting()) show_controls(context, room);
    show_results(context, context.main, room);
    if (context.beside != nullptr) {
      canvas.set_prefix(panels::compared_prefix);
      show_results(context, *context.beside, room);
      canvas.set_prefix({});
    }
    if (!context.presenting()) show_links(context, room);
    if (scroller_.height() > rect.height - 20) {
      // Beside the words, so that it covers none of their controls.
      scroll_by_keys(canvas, "more words", {rect.x + 4, rect.y + 12, 8, rect.height - 24});
    }
  });
  if (!context.presenting()) {
    canvas.paint(
        diagrams::Line{{turning.x, turning.y}, {turning.right(), turning.y}, {canvas.theme().border}});
    show_turning(context, turning.inset(panels::card_padding, 11));
  }
  const session::Workspace& workspace = context.main.workspace;
  last_ = {context.learner.predicting.judgement.has_value(), context.learner.record().hints,
           workspace.origin.changes(), workspace.player.finding()};
}

}  // namespace warpwalk::course
