#include "app/window/panels/code_column.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <utility>

#include "app/window/panels/editing_panels.hpp"
#include "app/window/panels/live_drawing.hpp"
#include "app/window/panels/widgets.hpp"
#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/diagrams/estimate_bars.hpp"
#include "visualizer/diagrams/timing_bars.hpp"
#include "visualizer/diagrams/variables_table.hpp"

namespace warpwalk::panels {
namespace {

constexpr float section_gap = 10;
constexpr float heading_height = 38;
constexpr float timing_margin = 8;
constexpr Font note_font = font::note;

float timing_card_height(const PanelContext& context, diagrams::Size column) {
  const session::Workspace& workspace = context.workspace;
  if (workspace.timing)
    return std::min(diagrams::timing_height(*workspace.timing) + (2 * timing_margin), column.height * 0.3F);
  // Whatever it holds, so that the panels above stay put as an estimate comes and goes.
  return 24 + diagrams::least_estimated_run_height + (2 * line_pitch(note_font)) + (2 * timing_margin);
}

// It stands in for a measured time. `heading` is what the title leaves of its row.
void show_estimate(const PanelContext& context, Rect heading, Rect rect) {
  Canvas& canvas = context.canvas;
  const session::Player& player = context.workspace.player;
  const diagrams::Estimates& estimates = context.workspace.estimates;
  const diagrams::Selection selection = player.selection();
  const auto choice = choose_estimate(estimates, player.run()->replay, player.step(), selection);
  if (!choice) {
    canvas.label(rect, estimates.why_none(), note_font, canvas.theme().muted);
    if (canvas.region("estimate", rect).hovering) canvas.tooltip(estimates.why_none());
    return;
  }
  canvas.label(heading, diagrams::estimate_origin_text(estimates.latest->card), font::note,
               canvas.theme().muted, Align::right);
  Drawing drawing{rect.size()};
  add_estimated_runs(drawing, {player.run()->replay, player.step(), rect.size(), selection, canvas.style()},
                     {0, 0, rect.width, rect.height}, *choice);
  show_drawing(context, "estimate", drawing, {rect.x, rect.y});
}

void show_timing(const PanelContext& context, Rect rect) {
  Canvas& canvas = context.canvas;
  session::Workspace& workspace = context.workspace;
  card(canvas, rect);
  rect = rect.inset(card_padding, timing_margin);
  if (workspace.timing) {
    show_drawing(context, "timing",
                 draw_timing(canvas.style(), rect.size(), *workspace.timing, workspace.player.selection()),
                 {rect.x, rect.y});
    return;
  }
  Rect heading = rect.cut_top(24);
  heading.cut_left(canvas.label(heading, "Timed run", font::heading, canvas.theme().text) + 4);
  if (workspace.timing_busy) {
    spinner(canvas, heading.cut_left(36).centre());
    context.commands.cancel_timing |= button(canvas, heading.cut_right(100), "Skip timing");
  }
  show_estimate(context, heading, rect.cut_top(diagrams::least_estimated_run_height));
  canvas.paragraph(rect, workspace.timing_note, note_font, canvas.theme().muted);
  if (canvas.region("timing", rect).hovering) canvas.tooltip(workspace.timing_note);
}

}  // namespace

void CodeColumn::show(const PanelContext& context, Rect rect, bool with_timing) {
  const session::Player& player = context.workspace.player;
  if (!player.has_steps()) {
    show_source(context, rect);
    return;
  }
  update_listing(context, rect.width - 2 - scrollbar_width);
  // In a low window, the Timing view must do. A program is not timed here, and its source is long.
  if (with_timing && rect.height > 540 && !player.run()->replay.trace().host) {
    show_timing(context, rect.cut_bottom(timing_card_height(context, rect.size())));
    rect.cut_bottom(section_gap);
  }

  // The variables take what they need, or what a short source leaves, but never most of the column.
  const float wanted = diagrams::variables_height(player.run()->replay, player.launch()) + heading_height + 8;
  const float spare = rect.height - section_gap - heading_height - listing_.height() - 12;
  show_variables(
      context, rect.cut_bottom(std::floor(std::min(wanted, std::max({spare, rect.height * 0.4F, 118.0F})))));
  rect.cut_bottom(section_gap);
  show_source(context, rect);
}

void CodeColumn::update_listing(const PanelContext& context, float width) {
  const session::Player& player = context.workspace.player;
  const replay::Replay& replay = player.run()->replay;
  const std::optional<std::uint32_t> hovered = context.workspace.hovered.call;
  const Place place = hovered && replay.trace().host
                          ? diagrams::place_of_call(replay.trace(), *hovered)
                          : place_in_focus(replay, player.step(), player.selection());
  const std::pair moment(player.step(), place);
  if (std::exchange(followed_, moment) != moment || listed_run_.lock() != player.run()) {
    file_ = place.file;
    revealed_ = false;
  }
  if (listed_run_.lock() == player.run() && listing_.file == file_ && listed_width_ == width) return;
  listing_ = make_listing(context.canvas.style(), replay.trace().files.at(file_).text, width);
  listing_.file = file_;
  listed_run_ = player.run();
  listed_width_ = width;
  revealed_ = false;
}

// With several files, a click on it takes the next.
void CodeColumn::show_file_name(const PanelContext& context, Rect room) {
  Canvas& canvas = context.canvas;
  const std::vector<SourceFile>& files = context.workspace.player.run()->replay.trace().files;
  const std::string name = std::filesystem::path(files.at(listing_.file).name).filename().string();
  if (files.size() > 1) {
    const std::string which = fmt::format("file {} of {}", listing_.file + 1, files.size());
    const Rect link = room.cut_right(canvas.text_width(which) + 14);
    if (text_button(canvas, "next file", link, which, "Show the next file")) {
      file_ = (listing_.file + 1) % files.size();
      canvas.redraw_in(0);
    }
  }
  canvas.label(room, name, font::heading, canvas.theme().text);
}

void CodeColumn::show_source(const PanelContext& context, Rect rect) {
  Canvas& canvas = context.canvas;
  update_listing(context, rect.width - 2 - scrollbar_width);
  const Place place = followed_.second.file == listing_.file ? followed_.second : Place{};
  card(canvas, rect);
  if (rect.height < (context.ui.presenting ? 160 : 130)) {
    rect.cut_top(6);
  } else {
    Rect heading = rect.cut_top(heading_height).inset(card_padding, 5);
    show_edit_buttons(context, heading);
    show_file_name(context, heading);
  }
  rect.cut_bottom(6);
  rect = rect.inset(1, 0);
  rect.height = std::floor(rect.height / listing_.row_height) * listing_.row_height;

  // The listing follows the step, and in between the user may scroll it anywhere.
  std::optional<Rect> reveal;
  if (!revealed_ || revealed_height_ != rect.height) {
    const float top = listing_.top_of(place.line);
    reveal = Rect{0, top, 0, listing_.top_of(place.line + 1) - top}.inset(
        0, -std::min(3.0F, std::floor(rect.height / listing_.row_height / 3)) * listing_.row_height);
    revealed_ = true;
    revealed_height_ = rect.height;
  }
  const float top = rect.y - canvas.begin_scroll("listing", rect, listing_.height(), reveal).y;
  const auto first_row = static_cast<std::size_t>(std::lround(top / listing_.row_height));
  const diagrams::Size frame{listing_.height() > rect.height ? listed_width_ : rect.width, rect.height};
  const auto draw = [&](const diagrams::ViewInput& input) {
    return draw_listing(input, listing_, first_row);
  };
  show_drawing(context, "source",
               source_.get(context, frame, first_row + (std::size_t{listing_.file} << 32), draw),
               {rect.x, rect.y});
  Canvas::end_scroll();
}

void CodeColumn::show_variables(const PanelContext& context, Rect rect) {
  Canvas& canvas = context.canvas;
  session::Player& player = context.workspace.player;
  card(canvas, rect);
  rect = rect.inset(card_padding, 0);
  rect.cut_bottom(8);
  Rect heading = rect.cut_top(heading_height);
  const diagrams::Selection selection = player.selection();
  if (selection.thread) {
    if (button(canvas, heading.cut_right(64).inset(0, 6), "Follow",
               player.following() ? ButtonLook::chosen : ButtonLook::plain,
               "Step only through the lines that this thread runs (T)")) {
      player.toggle_following();
    }
    heading.cut_right(10);
  }
  if (const auto thread = chooser(canvas, "Thread", heading, selection.thread, player.config().block.count()))
    player.select({selection.block, static_cast<std::uint32_t>(*thread)});
  if (const std::uint64_t blocks = player.config().grid.count(); blocks > 1) {
    if (const auto block = chooser(canvas, "Block", heading, selection.block, blocks))
      player.select({*block, selection.thread});
  }
  if (heading.width > canvas.text_width("Variables", font::heading))
    canvas.label(heading, "Variables", font::heading, canvas.theme().text);
  show_drawing(context, "variables", variables_.get(context, rect.size(), 0, diagrams::draw_variables),
               {rect.x, rect.y});
}

}  // namespace warpwalk::panels
