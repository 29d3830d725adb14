#include "app/window/panels/side_panel.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/session/run_labels.hpp"
#include "app/window/panels/cards.hpp"
#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/replay/host_caption.hpp"

namespace warpwalk::panels {
namespace {

// A file's name has no space to break at, so it shrinks instead.
void add_title(Canvas& canvas, Rect& room, const std::string& title) {
  Font font = font::title;
  const bool one_word = title.find(' ') == std::string::npos;
  while (one_word && font.size > font::heading.size && canvas.text_width(title, font) > room.width)
    font.size -= 1;
  add_text(canvas, room, title, font, canvas.theme().text);
}

void add_heading(Canvas& canvas, Rect& room, std::string_view text) {
  room.cut_top(14);
  canvas.label(room.cut_top(28), text, font::heading, canvas.theme().text);
}

void show_notes(Canvas& canvas, Rect& room, const char* heading, const std::vector<std::string>& notes,
                Colour colour) {
  if (!notes.empty()) add_heading(canvas, room, heading);
  for (const std::string& note : notes) {
    add_text(canvas, room, note, {Face::regular, 14}, colour);
    room.cut_top(6);
  }
}

void show_remarks(const PanelContext& context, Rect& room) {
  Canvas& canvas = context.canvas;
  const session::Workspace& workspace = context.workspace;
  const float top = room.y;
  if (const auto& run = workspace.player.run(); run) show_output(canvas, room, *run);
  std::vector<std::string> warnings;
  warnings.reserve(workspace.warnings.size());
  for (const Diagnostic& warning : workspace.warnings) {
    const std::string text = warning.message.text({FrontEndKind::window});
    warnings.push_back(warning.line > 0 ? fmt::format("Line {}: {}", warning.line, text) : text);
  }
  show_notes(canvas, room, "Compiler warnings", warnings, canvas.theme().warning);
  std::vector<std::string> notices(workspace.notices.size());
  std::ranges::transform(workspace.notices, notices.begin(),
                         [](const Message& notice) { return notice.text({FrontEndKind::window}); });
  show_notes(canvas, room, "Notices", notices, canvas.theme().muted);
  if (room.y > top) scroll_by_keys(canvas, "remarks", {room.x, top, room.width, room.y - top});
}

}  // namespace

void show_setting(const PanelContext& context, Rect& room, std::size_t index) {
  Canvas& canvas = context.canvas;
  const spec::Setting& setting = context.workspace.description.settings[index];
  const std::int64_t value = context.workspace.values.at(setting.name);
  room.cut_top(12);
  Rect words = room.cut_top(26);
  const float width = canvas.text_width(std::to_string(std::max(setting.maximum, value))) + 22;
  if (const auto typed = canvas.number_field("value " + setting.name, words.cut_right(width), value)) {
    context.commands.set[setting.name] = setting.value_at(setting.nearest_position(*typed));
  }
  canvas.label(words, setting.label, font::label, canvas.theme().muted);
  if (const auto position = slider(canvas, "slider " + setting.name, room.cut_top(28).inset(-6, 0),
                                   setting.nearest_position(value), setting.position_count())) {
    context.commands.set[setting.name] = setting.value_at(*position);
  }
}

void show_output(Canvas& canvas, Rect& room, const diagrams::LoadedRun& run) {
  const diagrams::Theme& theme = canvas.theme();
  const Trace& trace = run.replay.trace();
  if (run.output.empty() && !trace.host) return;
  add_heading(canvas, room, trace.host ? "Output" : "Printed by the whole run");
  if (trace.host) {
    const bool fine = trace.host->ending.kind == EndingKind::exited && trace.host->ending.code == 0;
    add_text(canvas, room, replay::ending_text(trace) + (run.output.empty() ? " It printed nothing." : ""),
             {Face::regular, 14}, fine ? theme.muted : theme.error);
    room.cut_top(4);
  }
  if (run.output.empty()) return;
  const std::string shown = session::output_to_show(run.output);
  const Rect rect =
      room.cut_top(paragraph_height(canvas.style(), shown, font::index, room.width - 8) + 14).inset(-6, 0);
  canvas.paint(Box{rect, theme.inset, {}, 8});
  canvas.paragraph(rect.inset(10, 6), shown, font::index, theme.text);
  if (run.output.size() > session::most_output_bytes)
    add_text(canvas, room, "There is more: warpwalk check prints it all.", font::note, theme.muted);
}

void SidePanel::show_contents(const PanelContext& context, Rect& room, Subject& last, bool brief) {
  Canvas& canvas = context.canvas;
  session::Workspace& workspace = context.workspace;
  const auto& run = workspace.player.run();
  const Subject subject{workspace.player.finding(), workspace.origin.changes(), workspace.orders.asked()};

  if (run && workspace.origin.is_open()) {
    const Rect rect = show_origin(context, room);
    if (subject.origin_changes != last.origin_changes) scroller_.reveal(canvas, rect);
  }
  if (subject.orders) {
    const Rect rect = show_orders(context, room);
    if (!last.orders) scroller_.reveal(canvas, rect);
  }
  add_title(canvas, room, workspace.description.title);
  if (!brief) {
    room.cut_top(6);
    add_text(canvas, room, workspace.description.text, font::body, canvas.theme().text);
    room.cut_top(10);
    if (!workspace.description.question.text.empty()) show_question(context, room);
  }
  for (std::size_t k = 0; k < workspace.description.settings.size(); ++k) show_setting(context, room, k);

  if (run) {
    const std::string unchecked = unchecked_text(run->report, FrontEndKind::window);
    const std::string right = as_expected_text(run->replay.trace(), run->report);
    if (!run->report.findings.empty() || !unchecked.empty() || !right.empty())
      add_heading(canvas, room, run->report.may_miss_bugs() ? unchecked_heading(run->report) : "Findings");
    for (const auto& [words, colour] :
         {std::pair(unchecked, canvas.theme().warning), std::pair(right, canvas.theme().good)}) {
      if (words.empty()) continue;
      add_text(canvas, room, words, font::label, colour);
      room.cut_top(8);
    }
    for (std::size_t k = 0; k < run->report.findings.size(); ++k) {
      const Rect rect = show_finding(context, room, k);
      if (subject.finding == k && last.finding != k) scroller_.reveal(canvas, rect);
    }
  }
  show_remarks(context, room);
  last = subject;
}

void SidePanel::show(const PanelContext& context, Rect rect, const PanelContext* compared) {
  Canvas& canvas = context.canvas;
  card(canvas, rect);
  scroller_.show(canvas, "side", rect.inset(2, 8), [&](Rect& room) {
    room = room.inset(card_padding, 4);
    show_contents(context, room, subjects_[0], compared != nullptr);
    if (compared == nullptr) return;
    const float middle = room.cut_top(32).centre().y;
    canvas.paint(diagrams::Line{{room.x, middle}, {room.right(), middle}, {canvas.theme().border}});
    canvas.set_prefix(compared_prefix);
    show_contents(*compared, room, subjects_[1], true);
    canvas.set_prefix({});
  });
}

}  // namespace warpwalk::panels
