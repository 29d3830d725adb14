#include "app/window/panels/screen.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/session/run_labels.hpp"
#include "app/window/panels/cards.hpp"
#include "app/window/panels/frame.hpp"
#include "app/window/panels/key_list.hpp"
#include "app/window/panels/keys.hpp"
#include "app/window/panels/picker.hpp"
#include "app/window/panels/settings_box.hpp"
#include "app/window/panels/top_bar.hpp"
#include "app/window/panels/transport.hpp"
#include "app/window/panels/trouble_panel.hpp"
#include "app/window/panels/widgets.hpp"

namespace warpwalk::panels {
namespace {

constexpr float panel_gap = 10;
constexpr float least_for_three_columns = 1320;
constexpr float least_for_two_columns = 980;
constexpr float least_for_full_bars = 600;  // In height.

float share_of(float whole, float share, float least, float most) {
  return std::round(std::clamp(whole * share, least, most));
}

// The panes that the top bar must offer, since they are not all in sight.
std::vector<session::Pane> panes_on_offer(diagrams::Size size, bool comparing) {
  if (size.width >= least_for_three_columns) return {};
  if (comparing || size.width < least_for_two_columns)
    return {session::Pane::notes, session::Pane::diagram, session::Pane::source};
  return {session::Pane::notes, session::Pane::source};
}

}  // namespace

float screen_scale(const session::UiState& ui, diagrams::Size window, float density) {
  const float wanted = display_scale(window, density) * static_cast<float>(ui.preferences.text_percent) / 100;
  if (!ui.presenting) return std::min(wanted, scale_to_fit({700, 390}, window));
  // Every part of a talk must be in sight at once.
  return std::clamp(wanted, scale_to_fit({1120, 630}, window), scale_to_fit({1000, 560}, window));
}

void Screen::keep_together(Canvas& canvas, session::UiState& ui) {
  if (!ui.compared || !ui.compared->player.run() || !ui.main.player.run()) return;
  if (lockstep_.join(ui.main.player, ui.compared->player)) canvas.redraw_in(0);
}

bool Screen::take_text_keys(const PanelContext& main) {
  if (export_) {
    for (const editor::Keystroke& stroke : read_keystrokes(main.canvas)) export_->press(main, stroke);
    return true;
  }
  return focus_.overlay == Overlay::none && !main.ui.presenting &&
         editing_.take_keys(main.canvas, main.workspace.editing, main.commands.edit);
}

void Screen::show_overlay(const PanelContext& main) {
  if (std::exchange(focus_.browse, false)) editing_.browse(main.workspace.editing);
  switch (focus_.overlay) {
    case Overlay::picker:
    case Overlay::second_picker: show_picker(main); break;
    case Overlay::settings: show_settings(main); break;
    case Overlay::keys: show_keys(main); break;
    case Overlay::exporting:
      if (!export_) export_.emplace(main.ui);
      export_->show(main);
      break;
    case Overlay::glossary:
    case Overlay::notes:
    case Overlay::none:
      if (!main.ui.presenting) editing_.show_dialogs(main.canvas, main.workspace.editing, main.commands.edit);
      break;
  }
  if (focus_.overlay != Overlay::exporting) export_.reset();
}

session::UiCommands Screen::show(Canvas& canvas, session::UiState& ui) {
  session::UiCommands commands;
  const PanelContext main{canvas, ui.main, focus_, commands.main, ui, commands};
  std::optional<PanelContext> compared;
  if (ui.compared)
    compared.emplace(PanelContext{canvas, *ui.compared, focus_, commands.compared, ui, commands});
  keep_together(canvas, ui);
  // Of two kernels, the keys and the transport move the longer.
  const bool second_leads =
      ui.compared && ui.compared->player.run() && (!ui.main.player.run() || lockstep_.second_leads());
  const Contexts contexts{main, compared ? &*compared : nullptr, second_leads ? *compared : main};

  begin_frame(focus_);
  const bool typing = take_text_keys(main);
  if (typing) canvas.drop_focus();  // Tab and Enter are the text's.
  handle_keys(contexts.leader, typing);
  play_on(contexts.leader);
  keep_together(canvas, ui);

  if (ui.presenting) {
    show_talk(contexts, canvas.area());
  } else {
    show_desk(contexts, canvas.area());
  }
  show_overlay(main);
  editing_.keep_draft(canvas, ui.main.editing, commands.main.edit);
  end_frame(main, contexts.compared);
  return commands;
}

void Screen::show_desk(const Contexts& contexts, Rect room) {
  const PanelContext& main = contexts.main;
  const diagrams::Size size = room.size();
  const bool low = size.height < least_for_full_bars;
  const std::vector<session::Pane> panes = panes_on_offer(size, contexts.compared != nullptr);
  // The editor stands in the source's place, so choosing another pane puts it away.
  bool& editing = main.workspace.editing.editor_open;
  if (editing) main.ui.pane = session::Pane::source;
  const session::Pane pane = pane_in_sight(main.ui, panes);
  show_top_bar(main, room.cut_top(low ? 42 : 52), panes);
  editing = editing && main.ui.pane == session::Pane::source;
  room = low ? room.inset(4, 4) : room.inset(12, panel_gap);
  if (contexts.leader.workspace.player.has_steps()) {
    const Rect bar = room.cut_bottom(low ? 54 : share_of(size.height, 0.083F, 66, 76));
    show_transport(contexts.leader, bar, scrubber_);
    room.cut_bottom(low ? 4 : panel_gap);
  }

  const bool all = panes.empty();
  const bool alone = panes.size() == 3;
  if (alone && pane == session::Pane::notes) {
    side_.show(main, room, contexts.compared);
    return;
  }
  if (all || pane == session::Pane::notes) {
    side_.show(main, room.cut_left(share_of(size.width, all ? 0.18F : 0.33F, 256, 400)), contexts.compared);
    room.cut_left(panel_gap);
  }
  if (editing) {
    show_editing(main, room, size.width < least_for_two_columns);
  } else if (contexts.compared != nullptr) {
    show_pair(contexts, room, all || pane == session::Pane::diagram, all || pane == session::Pane::source);
  } else if (!main.workspace.player.run()) {
    show_trouble(main, room);
  } else if (alone && pane == session::Pane::source) {
    panels_[0].code.show(main, room);
  } else {
    // The Code view has the source itself, and needs the width.
    const bool with_code =
        (all || pane == session::Pane::source) && main.workspace.player.view != ViewKind::code;
    const Rect code = room.cut_right(with_code ? share_of(size.width, 0.35F, all ? 520 : 450, 640) : 0);
    room.cut_right(with_code ? panel_gap : 0);
    panels_[0].diagram.show(main, room, true);
    if (with_code) panels_[0].code.show(main, code);
  }
}

void Screen::show_editing(const PanelContext& main, Rect room, bool alone) {
  // An error in a header or a launch has no line to stand under.
  if (alone && !main.workspace.errors.empty() &&
      std::ranges::none_of(main.workspace.editing.notes, &editing::LineNote::is_error)) {
    show_trouble(main, room.cut_bottom(std::floor(room.height * 0.55F)));
    room.cut_bottom(4);
  }
  // The editor wraps no lines, so it takes all that the diagram can spare.
  const Rect column = room.cut_right(alone ? room.width : std::clamp(room.width - 520, 450.0F, 640.0F));
  if (!alone) {
    room.cut_right(panel_gap);
    if (main.workspace.player.run()) {
      panels_[0].diagram.show(main, room, true);
    } else {
      show_trouble(main, room);
    }
  }
  editing_.show_editor(main.canvas, column, main.workspace.editing, main.commands.edit);
}

void Screen::show_pair(const Contexts& contexts, Rect room, bool diagram, bool source) {
  Canvas& canvas = contexts.main.canvas;
  const float width = std::floor((room.width - panel_gap) / 2);
  show_half(contexts.main, panels_[0], room.cut_left(width), diagram, source);
  canvas.set_prefix(compared_prefix);
  show_half(*contexts.compared, panels_[1], room.cut_right(width), diagram, source);
  canvas.set_prefix({});
}

void Screen::show_half(const PanelContext& context, KernelPanels& panels, Rect room, bool diagram,
                       bool source) {
  Canvas& canvas = context.canvas;
  const session::Player& player = context.workspace.player;
  Rect heading = room.cut_top(28).inset(6, 0);
  heading.cut_bottom(4);
  if (player.run()) add_right_label(canvas, heading, position_in_run(player), 12, canvas.theme().muted);
  canvas.label(heading, context.workspace.description.title, font::heading, canvas.theme().text);
  if (!player.run()) {
    show_trouble(context, room);
    return;
  }
  const bool tabs = !context.ui.presenting;
  const float spare = room.height - DiagramPanel::least_height(tabs) - panel_gap;
  if (!diagram) {
    panels.code.show_source(context, room);
  } else if (source && spare >= 100 && !diagrams::shows_estimate(player.view)) {
    const Rect code = room.cut_bottom(std::floor(std::min(spare, room.height * 0.3F)));
    room.cut_bottom(panel_gap);
    panels.diagram.show(context, room, tabs);
    panels.code.show_source(context, code);
  } else {
    panels.diagram.show(context, room, tabs);
  }
}

void Screen::show_talk(const Contexts& contexts, Rect room) {
  const PanelContext& main = contexts.main;
  Canvas& canvas = main.canvas;
  const session::Player& player = contexts.leader.workspace.player;
  room = room.inset(panel_gap, 4);
  Rect footer = room.cut_bottom(28).inset(6, 0);
  room.cut_top(6);
  main.ui.presenting = !close_button(canvas, "Stop presenting", footer.cut_right(24));
  if (contexts.compared != nullptr) {
    show_talk_question(main, room);
    show_pair(contexts, room, true, true);
    return;
  }
  if (!player.run()) {
    show_trouble(main, room);
    return;
  }
  footer.cut_right(8);
  add_right_label(canvas, footer, position_in_run(player), 20, canvas.theme().muted);
  add_right_label(canvas, footer, "Recorded on: " + player.run()->replay.trace().device.name, 0,
                  canvas.theme().muted);
  canvas.label(footer, main.workspace.description.title, font::heading, canvas.theme().muted);
  if (player.view == ViewKind::code) {
    panels_[0].diagram.show(main, room, false);
    return;
  }
  Rect column = room.cut_right(std::round(room.width * 0.46F));
  room.cut_right(panel_gap);
  panels_[0].diagram.show(main, room, false);
  show_talk_question(main, column);
  panels_[0].code.show_source(main, column);
}

void Screen::show_talk_question(const PanelContext& context, Rect& column) {
  if (context.workspace.description.question.text.empty()) return;
  // Its height is known only once it is painted, so the first frame takes the last one's.
  Rect room = column.cut_bottom(std::min(question_height_, column.height / 2)).inset(6, 0);
  column.cut_bottom(panel_gap);
  room.height = context.canvas.size().height;
  const float height = show_question(context, room, {Face::regular, 18}).height;
  if (std::abs(std::exchange(question_height_, height) - height) > 0.5F) context.canvas.redraw_in(0);
}

}  // namespace warpwalk::panels
