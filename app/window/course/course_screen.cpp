#include "app/window/course/course_screen.hpp"

#include <imgui.h>

#include <utility>

#include "app/session/lesson_labels.hpp"
#include "app/window/course/course_bar.hpp"
#include "app/window/course/course_keys.hpp"
#include "app/window/course/map_panel.hpp"
#include "app/window/panels/frame.hpp"
#include "app/window/panels/key_list.hpp"
#include "app/window/panels/settings_box.hpp"
#include "app/window/panels/trouble_panel.hpp"
#include "kernels/base/words.hpp"

namespace warpwalk::course {
namespace {

void show_sheet(const CourseContext& context, const char* title, const char* tip, Scroller& scroller,
                const std::function<void(Rect&)>& fill) {
  Canvas& canvas = context.canvas;
  const diagrams::Size size = canvas.size();
  const float height = std::min(scroller.height() + 86, size.height - 40);
  const Rect rect = canvas.area().inset(std::max((size.width - 860) / 2, 12.0F), (size.height - height) / 2);
  bool close = canvas.begin_overlay(rect);
  Rect room = rect.inset(28, 20);
  Rect heading = room.cut_top(34);
  close |= row_button(canvas, heading, Align::right, "Close");
  heading.cut_left(canvas.label(heading, title, font::title, canvas.theme().text) + 16);
  canvas.label(heading, tip, font::label, canvas.theme().muted);
  room.cut_top(10);
  scroller.show(canvas, title, room, [&](Rect& inside) {
    if (const float stroke = canvas.arrow_stroke().y; stroke != 0) canvas.scroll_by(60 * stroke);
    inside.cut_right(panels::scrollbar_width + 4);
    fill(inside);
  });
  Canvas::end_overlay();
  if (close) context.main.focus = {};
}

void show_glossary(const CourseContext& context, Scroller& scroller) {
  Canvas& canvas = context.canvas;
  std::multimap<std::string, const lesson::Term*> terms;
  for (const lesson::Term& term : context.learner.course.value().glossary)
    terms.emplace(words::lower_case(term.term), &term);
  const auto& typed = ImGui::GetIO().InputQueueCharacters;
  // The key that opened it is no request.
  bool seeks = !typed.empty() && scroller.height() > 0;
  const std::string sought = words::lower_case(std::string(1, seeks ? static_cast<char>(typed.back()) : ' '));
  show_sheet(context, "Glossary", "Type a letter to go to it", scroller, [&](Rect& room) {
    for (const auto& [name, term] : terms) {
      if (seeks && name >= sought) scroller.reveal(canvas, {0, room.y + 4, 0, canvas.size().height});
      seeks = seeks && name < sought;
      Rect left = room;
      Rect right = room;
      right.cut_left(190);
      left.width = 180;
      add_text(canvas, left, term->term, font::heading, canvas.theme().accent);
      show_prose(canvas, right, name, session::lenient_prose(term->meaning, {}), font::body);
      room.cut_top(std::max(left.y, right.y) - room.y + 12);
    }
  });
}

// The open page's, then its lesson's.
void show_lecturers_notes(const CourseContext& context, Scroller& scroller) {
  Canvas& canvas = context.canvas;
  const LearnerState& learner = context.learner;
  show_sheet(context, "Notes for the lecturer", "", scroller, [&](Rect& room) {
    const auto add = [&](const char* name, const std::string& title, const lesson::Prose& notes) {
      add_text(canvas, room, title, font::heading, canvas.theme().accent);
      if (notes.empty()) add_text(canvas, room, "None.", font::body, canvas.theme().muted);
      show_prose(canvas, room, name, notes, font::body);
      room.cut_top(14);
    };
    add("page notes", "This page: " + learner.page().title, learner.shown.notes);
    add("lesson notes", "This lesson: " + learner.lesson().title,
        session::lenient_prose(learner.lesson().notes.text, {}));
  });
}

}  // namespace

void CourseScreen::keep_together(Canvas& canvas, LearnerState& learner) {
  session::UiState& ui = learner.ui;
  if (!ui.compared) return;
  // Each run opens at a moment of its own, and they fall into step once either moves.
  if (std::exchange(placing_, learner.placings) != learner.placings)
    lockstep_.accept(ui.main.player, ui.compared->player);
  if (lockstep_.join(ui.main.player, ui.compared->player)) canvas.redraw_in(0);
}

void CourseScreen::take_keys(const CourseContext& context) {
  bool typing = export_ || open_;
  if (typing) {
    for (const editor::Keystroke& stroke : read_keystrokes(context.canvas))
      export_ ? export_->press(context.main, stroke) : open_->press(stroke, context.main.commands.edit);
  } else if (context.learner.place && focus_.overlay == Overlay::none && !ImGui::GetIO().WantTextInput) {
    typing = page_.take_keys(context);
  }
  if (typing) context.canvas.drop_focus();  // Tab and Enter are the text's.
  handle_course_keys(context, typing);
}

void CourseScreen::show_front(const CourseContext& context, Rect room) {
  if (context.presenting()) {
    show_talk_footer(context, room.cut_bottom(36).inset(16, 4));
  } else {
    show_course_bar(context, room.cut_top(52));
  }
  if (context.learner.course) {
    show_map(context, room.inset(0, 1), map_);
  } else {
    show_trouble(context.main, room.inset(12, panel_gap), "This lesson could not be read");
  }
}

void CourseScreen::show_overlay(const CourseContext& context) {
  const LearnerState& learner = context.learner;
  if (std::exchange(focus_.browse, false)) open_.emplace(".");
  if (focus_.overlay == Overlay::settings) show_settings(context.main);
  if (focus_.overlay == Overlay::keys) show_keys(context.main, panels::KeySet::course);
  if (focus_.overlay == Overlay::glossary && learner.course) {
    show_glossary(context, sheet_);
  } else if (focus_.overlay == Overlay::notes && learner.place) {
    show_lecturers_notes(context, sheet_);
  } else {
    sheet_ = {};
  }
  if (focus_.overlay == Overlay::exporting) {
    if (!export_) export_.emplace(context.learner.ui);
    export_->show(context.main);
  }
  if (focus_.overlay != Overlay::exporting) export_.reset();
  if (open_) open_->show(context.canvas, context.main.commands.edit);
  if (open_ && open_->closed()) open_.reset();
}

session::CourseCommands CourseScreen::show(Canvas& canvas, LearnerState& learner) {
  if (std::exchange(visit_, learner.visits) != learner.visits) page_ = {};
  session::CourseCommands commands;
  session::UiState& ui = learner.ui;
  const panels::PanelContext main{canvas, ui.main, focus_, commands.ui.main, ui, commands.ui};
  std::optional<panels::PanelContext> beside;
  if (ui.compared)
    beside.emplace(panels::PanelContext{canvas, *ui.compared, focus_, commands.ui.compared, ui, commands.ui});
  keep_together(canvas, learner);
  const bool second_leads = beside && lockstep_.second_leads();
  const CourseContext context{
      canvas, learner, commands, main, beside ? &*beside : nullptr, second_leads ? *beside : main};

  begin_frame(focus_);
  take_keys(context);
  play_on(context.leader);
  keep_together(canvas, learner);
  learner.place ? page_.show(context, canvas.area()) : show_front(context, canvas.area());
  show_overlay(context);
  end_frame(main, context.beside);
  commands.add(CourseAction::reload, commands.ui.main.run_again);
  return commands;
}

}  // namespace warpwalk::course
