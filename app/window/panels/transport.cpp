#include "app/window/panels/transport.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/session/run_labels.hpp"
#include "app/window/panels/live_drawing.hpp"
#include "app/window/panels/widgets.hpp"
#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/diagrams/scrubber.hpp"
#include "visualizer/diagrams/severity_colour.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::panels {
namespace {

void show_buttons(Canvas& canvas, session::Player& player, Rect& room) {
  // The scrubber reaches both ends too.
  const bool with_ends = room.width > 860;
  const auto next = [&](float width) {
    const Rect rect = room.cut_left(width).inset(0, (room.height - 36) / 2);
    room.cut_left(6);
    return rect;
  };
  const ButtonLook backwards = player.step() > 0 ? ButtonLook::plain : ButtonLook::disabled;
  const bool more = player.step() < player.last_step();
  if (with_ends && button(canvas, next(60), "First", backwards, "Go to the first step (Home)"))
    player.seek(0);
  if (button(canvas, next(90), "Step back", backwards, "Or press Left")) player.back();
  if (button(canvas, next(60), player.playing() ? "Pause" : "Play", ButtonLook::plain, "Or press Space"))
    player.toggle_play();
  if (button(canvas, next(110), "Step forward", more ? ButtonLook::primary : ButtonLook::disabled,
             "Or press Right"))
    player.forward();
  if (with_ends && button(canvas, next(60), "Last", more ? ButtonLook::plain : ButtonLook::disabled,
                          "Go to the last step (End)"))
    player.seek(player.last_step());
}

void show_pace(const PanelContext& context, Rect room) {
  Canvas& canvas = context.canvas;
  session::Player& player = context.workspace.player;
  room = room.inset(0, (room.height - 48) / 2);
  if (text_button(canvas, "pace", room.cut_top(24),
                  fmt::format("by {}", session::pace_names.at(static_cast<std::size_t>(player.pace))),
                  "Step by line, by barrier or by launch (G)")) {
    player.next_pace();
  }
  int& percent = context.ui.preferences.speed_percent;
  if (text_button(canvas, "speed", room, fmt::format("speed {}×", percent / 100.0),
                  "Play faster (>) or slower (<)"))
    percent = percent == session::speed_percents.back()
                  ? session::speed_percents.front()
                  : session::next_choice(session::speed_percents, percent, true);
}

// Of two kernels that are compared, the one with the gravest finding.
session::Player& worse_off(const PanelContext& context) {
  session::Player& first = context.ui.main.player;
  if (!context.ui.compared || !context.ui.compared->player.run() || !first.run())
    return context.workspace.player;
  session::Player& second = context.ui.compared->player;
  const findings::Findings& ours = first.run()->report.findings;
  const findings::Findings& theirs = second.run()->report.findings;
  return !theirs.empty() && (ours.empty() || session::gravest_in(theirs) < session::gravest_in(ours)) ? second
                                                                                                      : first;
}

void show_status(const PanelContext& context, Rect& room) {
  Canvas& canvas = context.canvas;
  const session::Player& player = context.workspace.player;
  const diagrams::Theme& theme = canvas.theme();
  session::Player& judged = worse_off(context);
  const findings::Report& report = judged.run()->report;
  const auto [verdict, severity] = session::run_status(report);
  const Font font = report.findings.empty() ? font::label : Font{Face::bold, 15};
  const Colour colour = severity ? severity_colour(theme, *severity) : theme.good;

  const float width =
      std::max({canvas.text_width(session::step_of_steps(player.last_step(), player.last_step())) + 2,
                canvas.text_width(verdict, font) + 2, 124.0F});
  Rect status = room.cut_right(width).inset(0, (room.height - 48) / 2);
  canvas.label(status.cut_top(24), position_in_run(player), font::label, theme.text, Align::right);
  canvas.label(status, verdict, font, colour, Align::right);
  if (report.findings.empty()) return;
  const Pointer pointer = canvas.region("findings", status);
  if (pointer.hovering) canvas.tooltip(tally_text(report) + ". Click to go to the next (F).");
  if (pointer.clicked) judged.next_finding();
}

void show_scrubber(const PanelContext& context, Rect rect, CachedDrawing& cache) {
  Canvas& canvas = context.canvas;
  session::Player& player = context.workspace.player;
  const diagrams::LoadedRun& run = *player.run();
  const diagrams::Scrubber scrubber{rect.width, player.last_step() + 1};
  const auto draw = [&](const diagrams::ViewInput& input) {
    return draw_scrubber(input.style, scrubber, input.step, run.marks, input.findings);
  };
  const Drawing& drawing = cache.get(context, rect.size(), 0, draw);
  canvas.paint(drawing, {rect.x, rect.y});
  name_spots(canvas, "scrubber", drawing, {rect.x, rect.y});
  const Pointer pointer = canvas.region("scrubber", rect);
  const Hit* mark = drawing.hit_at({pointer.at.x - rect.x, pointer.at.y - rect.y});
  if (pointer.focused) return;
  if (mark != nullptr && (pointer.hovering || pointer.clicked)) {
    canvas.tooltip(mark->tooltip);
    if (pointer.clicked) act_on(context, *mark);
  } else if (pointer.holding) {
    player.seek(scrubber.step_at(pointer.at.x - rect.x));
  } else if (pointer.hovering) {
    const std::uint32_t step = scrubber.step_at(pointer.at.x - rect.x);
    std::string text =
        fmt::format("Step {}, line {}", diagrams::with_commas(step + 1), run.replay.steps()[step].place.line);
    const auto after = std::ranges::upper_bound(run.marks, step, {}, &replay::Mark::step);
    if (after != run.marks.begin()) text += ": " + std::prev(after)->label;
    canvas.tooltip(text);
  }
}

}  // namespace

void show_transport(const PanelContext& context, Rect rect, CachedDrawing& scrubber) {
  card(context.canvas, rect);
  const float margin = rect.width > 900 ? card_padding : 8;
  rect = rect.inset(margin, 0);
  show_buttons(context.canvas, context.workspace.player, rect);
  show_pace(context, rect.cut_left(108));
  show_status(context, rect);
  show_scrubber(context, rect.inset(margin - 4, (rect.height - diagrams::scrubber_height) / 2), scrubber);
}

}  // namespace warpwalk::panels
