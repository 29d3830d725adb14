#include "app/window/course/page_screen.hpp"

#include <fmt/format.h>

#include <cmath>

#include "app/session/lesson_labels.hpp"
#include "app/session/run_labels.hpp"
#include "app/window/course/course_bar.hpp"
#include "app/window/course/layout/prose_layout.hpp"
#include "app/window/course/prediction_panel.hpp"
#include "app/window/panels/transport.hpp"
#include "app/window/panels/trouble_panel.hpp"

namespace warpwalk::course {
namespace {

constexpr float least_for_all_panes = 1300;
constexpr float least_for_two_panes = 860;

bool is_program(const std::optional<lesson::PageInput>& showing) {
  return showing && showing->kind == lesson::PageInput::Kind::program;
}
bool is_program(const lesson::LessonPage& page) { return is_program(page.run) || is_program(page.beside); }

// What stands in the diagram's place.
bool has_picture(const lesson::LessonPage& page) {
  return page.run || page.exercise || !page.table.empty() || !page.versions.empty();
}

// Its stage is two things side by side.
bool has_pair(const LearnerState& learner) {
  const lesson::LessonPage& page = learner.page();
  if (page.exercise || (learner.is_asking() && learner.runs.run)) return false;
  return !page.versions.empty() || (page.beside && page.table.empty());
}

bool has_code(const LearnerState& learner) {
  const lesson::LessonPage& page = learner.page();
  if (page.exercise) return true;
  const session::Player& player = learner.ui.main.player;
  if (has_pair(learner) || (player.run() && player.view == ViewKind::code)) return false;
  const bool variables = page.panels.contains(lesson::PagePanel::variables) && !learner.is_asking();
  return page.listing || (page.run && (page.panels.contains(lesson::PagePanel::source) || variables));
}

// A question with no board is answered from the code, which then gets all the room.
bool has_stage(const LearnerState& learner) {
  const std::optional<lesson::AskedPrediction>& prediction = learner.shown.prediction;
  const bool is_bare =
      prediction && !prediction->board && learner.is_asking() && learner.page().table.empty();
  return has_picture(learner.page()) && !(is_bare && has_code(learner));
}

Rect cut_column(Rect& room, Align side, float width) {
  const Rect column =
      side == Align::left ? room.cut_left(std::round(width)) : room.cut_right(std::round(width));
  side == Align::left ? room.cut_left(panel_gap) : room.cut_right(panel_gap);
  return column;
}

std::string file_name_of(const std::string& path) { return std::filesystem::path(path).filename().string(); }

void show_run_offer(const CourseContext& context, Rect rect) {
  Canvas& canvas = context.canvas;
  card(canvas, rect);
  const diagrams::Point middle = rect.centre();
  canvas.paragraph(
      {rect.x + 40, middle.y - 90, rect.width - 80, 90},
      "This page is about a whole program. It runs on this computer with your rights, and is not sandboxed.",
      {Face::regular, 18}, canvas.theme().text, Align::centre);
  context.commands.add(CourseAction::run_program, button(canvas, {middle.x - 85, middle.y + 4, 170, 40},
                                                         "Run the program", ButtonLook::primary));
}

}  // namespace

bool PageScreen::take_keys(const CourseContext& context) {
  LearnerState& learner = context.learner;
  if (learner.shown.prediction && learner.is_asking()) type_guess(context, *learner.shown.prediction);
  return learner.attempt && answer_.take_keys(context, *learner.attempt);
}

void PageScreen::show(const CourseContext& context, Rect room) {
  if (context.presenting()) {
    show_talk(context, room);
  } else {
    show_desk(context, room);
  }
  if (context.learner.attempt) answer_.keep_text(context, *context.learner.attempt);
}

void PageScreen::show_desk(const CourseContext& context, Rect room) {
  const LearnerState& learner = context.learner;
  const lesson::LessonPage& page = learner.page();
  const diagrams::Size size = room.size();
  const bool low = size.height < 600;
  std::vector<Pane> panes;
  if (size.width < least_for_two_panes) panes.push_back(Pane::notes);
  if (size.width < least_for_all_panes && has_stage(learner)) panes.push_back(Pane::diagram);
  if (size.width < least_for_all_panes && has_code(learner)) panes.push_back(Pane::source);
  if (panes.size() < 2) panes.clear();
  Pane pane = learner.ui.pane;
  if (!panes.empty() && std::ranges::count(panes, pane) == 0)
    pane = page.exercise ? Pane::source : panes.front();
  show_course_bar(context, room.cut_top(low ? 42 : 52), panes, pane);
  room = low ? room.inset(4, 4) : room.inset(12, panel_gap);

  const bool stage = has_stage(learner) && (panes.empty() || pane == Pane::diagram);
  const bool code = has_code(learner) && (panes.empty() || pane == Pane::source);
  const bool alone = !has_stage(learner) && !has_code(learner);
  if (!stage && !code) {
    words_.show(context, alone ? room.inset(std::max((room.width - 720) / 2, 0.0F), 0) : room);
    return;
  }
  if (size.width >= least_for_two_panes)
    words_.show(context, cut_column(room, Align::left, std::clamp(size.width * 0.255F, 340.0F, 440.0F)));
  if (page.exercise ? context.main.workspace.player.has_steps()
                    : page.run && diagrams::follows_steps(page.view)) {
    show_stepping(context, room.cut_bottom(low ? 54 : 68));
    room.cut_bottom(low ? 4 : panel_gap);
  }
  if (stage && code) {
    // The editor wraps no lines, so it takes all that the verdict can spare.
    const float verdict = context.main.workspace.player.run() ? std::max(room.width * 0.46F, 480.0F) : 340;
    const float width = page.exercise ? room.width - verdict : std::clamp(room.width * 0.46F, 440.0F, 640.0F);
    show_code(context, cut_column(room, page.exercise ? Align::left : Align::right, width));
  }
  stage ? show_stage(context, room) : show_code(context, room);
}

void PageScreen::show_talk(const CourseContext& context, Rect room) {
  const LearnerState& learner = context.learner;
  room = room.inset(panel_gap, 4);
  show_talk_footer(context, room.cut_bottom(32).inset(6, 2));
  room.cut_top(6);
  const auto show_words_above = [&](Rect& column, float share) {
    words_.show(context, column.cut_top(std::min(words_.wanted_height(), std::floor(column.height * share))));
    column.cut_top(panel_gap);
  };
  if (!has_stage(learner) && !has_code(learner)) {
    words_.show(context, room.inset(std::max((room.width - 720) / 2, 0.0F), 0));
  } else if (has_pair(learner)) {
    show_words_above(room, 0.4F);
    show_stage(context, room);
  } else if (learner.attempt) {
    Rect column = cut_column(room, Align::left, room.width * 0.46F);
    const bool graded =
        learner.attempt->verdict || learner.attempt->grading || !learner.attempt->trouble.empty();
    // A failing run needs the whole column.
    if (!graded) words_.show(context, column);
    if (graded && !learner.ui.main.player.run()) show_words_above(column, 0.55F);
    if (graded) show_stage(context, column);
    show_code(context, room);
  } else {
    const bool both = has_stage(learner) && has_code(learner);
    Rect column = cut_column(room, Align::left, room.width * (both ? 0.46F : 0.36F));
    // The words come first, and a source of under three lines is no use.
    const float spare = column.height - words_.wanted_height();
    // A question is worked out from the code, so there it matters more than a large board.
    const bool under_board = both && learner.is_asking() && spare < 260;
    const bool with_code = both && !under_board && spare > 90;
    if (under_board) {
      show_code(context, room.cut_bottom(std::floor(room.height * 0.52F)));
      room.cut_bottom(panel_gap);
    }
    with_code ? show_words_above(column, 1) : words_.show(context, column);
    if (with_code) show_code(context, column);
    has_stage(learner) ? show_stage(context, room) : show_code(context, room);
  }
}

void PageScreen::show_stepping(const CourseContext& context, Rect rect) {
  Canvas& canvas = context.canvas;
  const LearnerState& learner = context.learner;
  const session::Player& player = context.main.workspace.player;
  if (!context.leader.workspace.player.has_steps()) {
    card(canvas, rect);
    canvas.label(rect,
                 learner.is_asking() ? "The run waits here until you have made your prediction."
                                     : "There is nothing to step through yet.",
                 font::body, canvas.theme().muted, Align::centre);
    return;
  }
  if (!learner.attempt) {
    const bool away =
        (player.step() != learner.home_step() && !player.playing()) || player.view != learner.page().view;
    const Rect place = cut_column(rect, Align::left, 96);
    card(canvas, place);
    context.commands.add(CourseAction::go_home,
                         button(canvas, place.inset(10, (place.height - 36) / 2), "Return",
                                away ? ButtonLook::chosen : ButtonLook::disabled,
                                "To the step and the view that this page is about (J)"));
  }
  show_transport(context.leader, rect, scrubber_);
}

void PageScreen::show_table(const CourseContext& context, Rect rect) {
  Canvas& canvas = context.canvas;
  card(canvas, rect);
  stage_.show(canvas, "table area", rect.inset(2, 14), [&](Rect& room) {
    room = room.inset(std::max((room.width - 1000) / 2, 14.0F), 0);
    const Drawing table =
        layout::draw_prose_table(canvas.style(), context.learner.shown.table, {room.width, rect.height - 30});
    room.cut_top(std::max((rect.height - 30 - table.size.height) / 3, 0.0F));
    const Rect place = room.cut_top(table.size.height);
    show_with_terms(canvas, "table", table, {place.x, place.y});
    if (table.size.height > rect.height - 30)
      scroll_by_keys(canvas, "table", {rect.x + 4, rect.y + 16, 8, rect.height - 32});
  });
}

void PageScreen::show_stage(const CourseContext& context, Rect rect) {
  LearnerState& learner = context.learner;
  const lesson::LessonPage& page = learner.page();
  const session::Workspace& workspace = context.main.workspace;
  const std::optional<lesson::AskedPrediction>& prediction = learner.shown.prediction;
  if (learner.attempt) {
    verdict_.show(context, *learner.attempt, rect);
  } else if (prediction && prediction->board && learner.is_asking() && learner.runs.run) {
    show_board(context, *prediction, rect, stage_);
  } else if (is_program(page) && !learner.runs.run && !learner.is_busy() && workspace.errors.empty()) {
    show_run_offer(context, rect);
  } else if (!page.versions.empty() && workspace.errors.empty()) {
    versions_.show(context.canvas, rect, page.versions, page.marked_link);
  } else if (!page.table.empty() && workspace.errors.empty()) {
    show_table(context, rect);
  } else if (learner.is_asking()) {
    card(context.canvas, rect);
    context.canvas.label(rect, "Predict first. What happened shows here afterwards.", {Face::regular, 18},
                         context.canvas.theme().muted, Align::centre);
  } else if (!workspace.player.run() || workspace.can_stop) {
    show_trouble(context.main, rect);
  } else if (context.beside != nullptr) {
    show_half(context, context.main, cut_column(rect, Align::left, (rect.width - panel_gap) / 2));
    context.canvas.set_prefix(panels::compared_prefix);
    show_half(context, *context.beside, rect);
    context.canvas.set_prefix({});
  } else {
    const bool is_chart = page.view == ViewKind::timing;  // It has no steps to tell of.
    runs_[0].diagram.show(context.main, rect, !context.presenting() && !is_chart,
                          page.panels.contains(lesson::PagePanel::caption) && !is_chart);
  }
}

void PageScreen::show_half(const CourseContext& context, const panels::PanelContext& of_run, Rect rect) {
  Canvas& canvas = context.canvas;
  const std::set<lesson::PagePanel>& panels = context.learner.page().panels;
  const bool second = &of_run == context.beside;
  const session::Player& player = of_run.workspace.player;
  RunPanels& own = runs_.at(second ? 1 : 0);
  Rect heading = rect.cut_top(28).inset(6, 0);
  heading.cut_bottom(4);
  add_right_label(canvas, heading, position_in_run(player), 12, canvas.theme().muted);
  canvas.label(heading, half_title(context.learner, second, *player.run()), font::heading,
               canvas.theme().text);
  const bool tabs = !context.presenting();
  const bool caption = panels.contains(lesson::PagePanel::caption);
  const float spare = rect.height - panels::DiagramPanel::least_height(tabs, caption) - panel_gap;
  if (panels.contains(lesson::PagePanel::source) && spare >= 100 && !diagrams::shows_estimate(player.view)) {
    own.code.show_source(of_run, rect.cut_bottom(std::floor(std::min(spare, rect.height * 0.33F))));
    rect.cut_bottom(panel_gap);
  }
  own.diagram.show(of_run, rect, tabs, caption);
}

// With no threads, marks or costs.
void PageScreen::show_paused_source(const CourseContext& context, bool second, Rect rect) {
  const LearnerState& learner = context.learner;
  const replay::Replay& replay = (second ? learner.runs.beside : learner.runs.run)->replay;
  const Place place = paused_place(learner, second);
  const SourceFile& file = replay.trace().files.at(place.file);
  runs_.at(second ? 1 : 0).plain.show(context.canvas, rect, file_name_of(file.name), file.text, place.line);
}

void PageScreen::show_code(const CourseContext& context, Rect rect) {
  LearnerState& learner = context.learner;
  const lesson::LessonPage& page = learner.page();
  const session::Player& player = context.main.workspace.player;
  panels::CodeColumn& code = runs_[0].code;
  const bool variables = page.panels.contains(lesson::PagePanel::variables) && player.has_steps();
  if (learner.attempt) {
    answer_.show(context, *learner.attempt, rect);
  } else if (page.listing) {
    runs_[0].plain.show(context.canvas, rect, page.listing->name, page.listing->text, page.marked_line,
                        false);
  } else if (!learner.runs.run) {
    runs_[0].plain.show(context.canvas, rect,
                        learner.program_text.empty() ? "" : file_name_of(page.run.value().input.text),
                        learner.program_text);
  } else if (!player.run() || (page.view == ViewKind::timing && player.view == page.view)) {
    if (learner.runs.beside && rect.height > 320) {
      context.canvas.set_prefix(panels::compared_prefix);
      show_paused_source(context, true, rect.cut_bottom((rect.height - panel_gap) / 2));
      context.canvas.set_prefix({});
      rect.cut_bottom(panel_gap);
    }
    show_paused_source(context, false, rect);
  } else if (variables && (!page.panels.contains(lesson::PagePanel::source) || rect.height < 220)) {
    code.show_variables(context.main, rect);
  } else {
    variables ? code.show(context.main, rect, false) : code.show_source(context.main, rect);
  }
}

}  // namespace warpwalk::course
