#include "app/window/course/prediction_panel.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include "app/session/lesson_labels.hpp"
#include "app/window/course/layout/prose_layout.hpp"
#include "app/window/panels/live_drawing.hpp"
#include "app/window/panels/text_input.hpp"
#include "lessons/engine/lesson/board.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::course {
namespace {

constexpr std::size_t longest_guess = 24;
constexpr diagrams::Font verdict_font{Face::bold, 14};

void show_choices(const CourseContext& context, const lesson::AskedPrediction& prediction, Rect& room) {
  Canvas& canvas = context.canvas;
  const diagrams::Theme& theme = canvas.theme();
  std::optional<double>& chosen = context.learner.predicting.guess.number;
  for (std::size_t k = 0; k < prediction.choices.size(); ++k) {
    const auto place = static_cast<double>(k + 1);
    const Drawing words = layout::draw_prose(canvas.style(), prediction.choices[k], room.width - 46,
                                             {Face::regular, context.prose_font().size - 1});
    const Rect rect = room.cut_top(words.size.height + 15).inset(0, 2.5F);
    const panels::Pointer pointer = canvas.region(fmt::format("choice {}", k + 1), rect);
    if (pointer.clicked) chosen = place;
    const bool is_chosen = chosen == place;
    canvas.paint(Box{rect,
                     theme.panel,
                     {is_chosen || pointer.hovering ? theme.accent : theme.border, is_chosen ? 2.0F : 1.0F},
                     7});
    const Rect dot{rect.x + 8, rect.centre().y - 10, 20, 20};
    canvas.paint(diagrams::Circle{dot.centre(), 10, is_chosen ? theme.accent : theme.inset, {theme.outline}});
    canvas.label(dot, std::to_string(k + 1), font::badge, is_chosen ? theme.on_accent : theme.muted,
                 Align::centre);
    canvas.paint(words, {rect.x + 36, rect.y + 5});
  }
}

void show_guess_field(Canvas& canvas, const session::PredictionState& predicting, Rect rect) {
  const diagrams::Theme& theme = canvas.theme();
  const bool is_bad = !predicting.typed.empty() && !predicting.guess.number;
  if (canvas.region("guess", rect).hovering) canvas.tooltip("Just type. Enter checks it.");
  canvas.paint(Box{rect, theme.panel, {is_bad ? theme.error : theme.accent, 1.5F}, 6});
  Rect inside = rect.inset(10, 0);
  inside.cut_left(canvas.label(inside, predicting.typed, {Face::mono, 19}, theme.text) + 1);
  canvas.paint(Box{inside.cut_left(1.5F).inset(0, 8), theme.text});
  if (predicting.typed.empty()) canvas.label(inside.inset(5, 0), "Type a number", font::label, theme.faint);
  if (is_bad) canvas.label(inside, "not a number", font::note, theme.error, Align::right);
}

std::string picked_text(const lesson::AskedPrediction& prediction, const lesson::Guess& guess) {
  const char* noun = prediction.kind == lesson::AnswerKind::threads ? "thread" : "cell";
  const std::size_t count = guess.threads.size() + guess.cells.size();
  return count == 0 ? fmt::format("Click {}s on the board. None yet.", noun)
                    : replay::count_of(count, noun) + " chosen.";
}

void show_open(const CourseContext& context, const lesson::AskedPrediction& prediction, Rect& room) {
  Canvas& canvas = context.canvas;
  const session::PredictionState& predicting = context.learner.predicting;
  const bool by_clicks = is_clicked(prediction.kind);
  if (prediction.kind == lesson::AnswerKind::choice) show_choices(context, prediction, room);
  if (prediction.kind == lesson::AnswerKind::number) show_guess_field(canvas, predicting, room.cut_top(38));
  if (by_clicks)
    add_text(canvas, room, picked_text(prediction, predicting.guess), font::label, canvas.theme().muted);
  room.cut_top(8);
  Rect row = room.cut_top(34);
  // No thread at all may be the right answer.
  const bool ready = (predicting.has_guess() || by_clicks) && !context.learner.is_busy();
  context.commands.add(CourseAction::check, row_button(canvas, row, Align::left, "Check",
                                                       ready ? ButtonLook::primary : ButtonLook::disabled,
                                                       predicting.has_guess() ? "Or press Enter" : ""));
  action_button(context, CourseAction::give_up, row, Align::left, "Show me",
                "Give up, and see the answer (A)");
}

diagrams::Colour verdict_colour(const diagrams::Theme& theme, const session::PredictionState& predicting) {
  if (!predicting.judgement || predicting.gave_up) return theme.accent;
  return predicting.judgement->right ? theme.good : theme.warning;
}

void show_judged(const CourseContext& context, const lesson::AskedPrediction& prediction,
                 const lesson::Judgement& judgement, Rect& room) {
  Canvas& canvas = context.canvas;
  const session::PredictionState& predicting = context.learner.predicting;
  add_text(canvas, room, judgement_heading(prediction, predicting), {Face::bold, context.prose_font().size},
           verdict_colour(canvas.theme(), predicting));
  room.cut_top(2);
  show_prose(canvas, room, "reason", judgement.reason, context.prose_font());
  if (context.presenting()) return;
  room.cut_top(8);
  Rect row = room.cut_top(32);
  action_button(context, CourseAction::try_again, row, Align::left, "Try again", "Hide the answer (A)");
}

}  // namespace

Rect show_prediction(const CourseContext& context, const lesson::AskedPrediction& prediction, Rect& room) {
  Canvas& canvas = context.canvas;
  const diagrams::Theme& theme = canvas.theme();
  const session::PredictionState& predicting = context.learner.predicting;
  const diagrams::Colour colour = verdict_colour(theme, predicting);
  return boxed(canvas, room, theme.wash(colour), theme.tint(colour), [&](Rect& inside) {
    inside = inside.inset(2, 0);
    canvas.label(inside.cut_top(22), "PREDICT", verdict_font, colour);
    show_prose(canvas, inside, "question", prediction.ask, context.prose_font());
    inside.cut_top(8);
    if (predicting.judgement) {
      show_judged(context, prediction, *predicting.judgement, inside);
    } else {
      show_open(context, prediction, inside);
    }
  });
}

void show_board(const CourseContext& context, const lesson::AskedPrediction& prediction, Rect rect,
                Scroller& scroller) {
  Canvas& canvas = context.canvas;
  lesson::Guess& guess = context.learner.predicting.guess;
  card(canvas, rect);
  scroller.show(canvas, "board area", rect.inset(2, 16), [&](Rect& room) {
    room = room.inset(panels::card_padding, 0);
    const Drawing board = draw_board(context.learner.runs.run->replay, prediction, guess,
                                     {room.width, rect.height - 34}, canvas.style());
    const Rect place = room.cut_top(board.size.height);
    const diagrams::Point origin{place.x, place.y};
    canvas.paint(board, origin);
    name_spots(canvas, "board", board, origin);
    const panels::Pointer pointer = canvas.region("board", place, panels::Arrows::taken);
    if (!pointer.hovering) return;
    const diagrams::Hit* hit = pointer.focused
                                   ? hit_under_cursor(context.main, board)
                                   : board.hit_at({pointer.at.x - place.x, pointer.at.y - place.y});
    if (hit == nullptr) return;
    const Rect spot = panels::placed(hit->rect, origin);
    canvas.tooltip(hit->tooltip, pointer.focused ? std::optional(diagrams::Point{spot.x, spot.bottom() - 12})
                                                 : std::nullopt);
    lesson::Guess toggled = guess;
    const bool counts = is_clicked(prediction.kind) && toggle(toggled, *hit);
    if (counts || pointer.focused) canvas.paint(Box{spot.inset(-2, -2), {}, {canvas.theme().text, 2}, 7});
    if (counts) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    // Ctrl+Enter checks, and is no click.
    if (counts && pointer.clicked && !context.commands.has(CourseAction::check)) guess = toggled;
  });
}

void type_guess(const CourseContext& context, const lesson::AskedPrediction& prediction) {
  session::PredictionState& predicting = context.learner.predicting;
  for (const editor::Keystroke& stroke : read_keystrokes(context.canvas)) {
    const bool is_text = stroke.key == editor::EditKey::text || stroke.key == editor::EditKey::paste;
    if (prediction.kind == lesson::AnswerKind::choice && is_text) {
      const std::optional<double> place = lesson::read_guess(stroke.text);
      if (place >= 1 && place <= prediction.choices.size()) predicting.guess.number = place;
    }
    if (prediction.kind != lesson::AnswerKind::number) continue;
    if (is_text && stroke.text.find_first_not_of("0123456789.,+-eE") == std::string::npos)
      predicting.typed = (predicting.typed + stroke.text).substr(0, longest_guess);
    if (stroke.key == editor::EditKey::backspace && !predicting.typed.empty()) predicting.typed.pop_back();
    predicting.guess.number = lesson::read_guess(predicting.typed);
  }
}

}  // namespace warpwalk::course
