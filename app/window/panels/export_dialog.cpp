#include "app/window/panels/export_dialog.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "app/window/panels/widgets.hpp"
#include "kernels/base/words.hpp"

namespace warpwalk::panels {
namespace {

namespace fs = std::filesystem;
using Stage = session::ExportProgress::Stage;

struct Format {
  const char* name;
  const char* extension;
  const char* holds;
};

constexpr auto formats = std::to_array<Format>({
    {"PNG", ".png", "A picture of this step, with its source line and narration."},
    {"SVG", ".svg", "A picture of this step that stays sharp at any size."},
    {"GIF", ".gif", "An animation up to this step. At the first step, of the whole run."},
    {"HTML", ".html", "A page that steps through the run, offline and on a phone too."},
});

// formats.size() if the name ends in none of them.
std::size_t format_of(const std::string& path) {
  const std::string extension = words::lower_case(fs::path(path).extension().string());
  return static_cast<std::size_t>(
      std::ranges::find_if(formats, [&](const Format& each) { return extension == each.extension; }) -
      formats.begin());
}

std::string free_name(const session::Workspace& workspace) {
  const std::string stem =
      fmt::format("{}-{}", fs::path(workspace.entries.at(workspace.entry).input).stem().string(),
                  to_string(workspace.player.view));
  std::error_code ignored;
  std::string name = stem + formats.front().extension;
  for (int number = 2; fs::exists(name, ignored); ++number)
    name = fmt::format("{}-{}{}", stem, number, formats.front().extension);
  return name;
}

void set_text(editing::TextBuffer& buffer, const std::string& text) {
  buffer.select_all();
  buffer.paste(text);
}

// What was said of one name, above all that it may be replaced, does not hold for another.
void forget_result(session::UiState& ui) {
  if (ui.exporting.stage != Stage::busy) ui.exporting = {};
}

}  // namespace

ExportDialog::ExportDialog(session::UiState& ui) {
  set_text(path_, free_name(ui.main));
  forget_result(ui);
}

void ExportDialog::choose_format(session::UiState& ui, std::size_t format) {
  fs::path path = path_.text();
  if (format_of(path_.text()) < formats.size()) path.replace_extension();
  set_text(path_, path.string() + formats.at(format).extension);
  forget_result(ui);
}

void ExportDialog::press(const PanelContext& context, const editor::Keystroke& stroke) {
  const Stage stage = context.ui.exporting.stage;
  const bool back = stroke.key == editor::EditKey::up || (stroke.key == editor::EditKey::tab && stroke.shift);
  field_.follow_cursor();
  if (stage == Stage::busy || context.desk_commands.export_to) {
    context.desk_commands.cancel_export |= stroke.key == editor::EditKey::escape;
  } else if (stroke.key == editor::EditKey::escape) {
    context.focus = {};
  } else if (stroke.key == editor::EditKey::enter) {
    context.desk_commands.export_to = {path_.text(), stroke.ctrl && stage == Stage::file_exists};
  } else if (back || stroke.key == editor::EditKey::down || stroke.key == editor::EditKey::tab) {
    choose_format(context.ui, (format_of(path_.text()) + (back ? formats.size() - 1 : 1)) % formats.size());
  } else {
    const std::string before = path_.text();
    copy_to_clipboard(edit_line(path_, stroke));
    if (path_.text() != before) forget_result(context.ui);
  }
}

void ExportDialog::show_formats(const PanelContext& context, Rect& room) {
  Canvas& canvas = context.canvas;
  const std::size_t chosen = format_of(path_.text());
  Rect row = room.cut_top(34);
  canvas.label(row.cut_left(70), "Format", font::label, canvas.theme().muted);
  for (std::size_t k = 0; k < formats.size(); ++k) {
    if (button(canvas, row.cut_left(84), formats.at(k).name,
               k == chosen ? ButtonLook::chosen : ButtonLook::plain, "Tab takes the next format"))
      choose_format(context.ui, k);
    row.cut_left(8);
  }
  row = room.cut_top(36);
  row.cut_left(70);
  if (chosen < formats.size()) canvas.label(row, formats.at(chosen).holds, font::label, canvas.theme().muted);
}

void ExportDialog::show_progress(const PanelContext& context, Rect room) {
  Canvas& canvas = context.canvas;
  const diagrams::Theme& theme = canvas.theme();
  const auto& [stage, message] = context.ui.exporting;
  const Rect action = room.cut_right(110).cut_top(34);
  room.cut_right(14);
  Colour colour = stage == Stage::failed ? theme.error : theme.muted;
  if (stage == Stage::saved) colour = theme.good;
  if (stage == Stage::busy) {
    spinner(canvas, room.cut_left(30).cut_top(34).centre());
    context.desk_commands.cancel_export |= button(canvas, action, "Stop", ButtonLook::plain, "Esc");
  } else if (stage == Stage::file_exists) {
    colour = theme.warning;
    if (button(canvas, action, "Replace it", ButtonLook::plain, "Ctrl+Enter"))
      context.desk_commands.export_to = {path_.text(), true};
  } else if (button(canvas, action, "Save the file", ButtonLook::primary, "Enter")) {
    context.desk_commands.export_to = {path_.text()};
  }
  room.cut_top(6);
  std::error_code ignored;
  canvas.paragraph(room,
                   message.empty() ? "A name alone goes in " + fs::current_path(ignored).string() : message,
                   font::label, colour);
}

void ExportDialog::show(const PanelContext& context) {
  Canvas& canvas = context.canvas;
  const diagrams::Size size = canvas.size();
  const Rect rect = canvas.area().inset((size.width - 640) / 2, (size.height - 300) / 2);
  bool close = canvas.begin_overlay(rect);
  Rect room = rect.inset(24, 18);
  close |= dialog_heading(canvas, room, "Export this view");
  room.cut_top(14);
  show_formats(context, room);
  Rect row = room.cut_top(34);
  canvas.label(row.cut_left(70), "File", font::label, canvas.theme().muted);
  field_.show_field(canvas, "export path", row, path_, true, context.ui.exporting.stage == Stage::failed);
  room.cut_top(14);
  show_progress(context, room);
  Canvas::end_overlay();
  // It stays until there is a result to tell.
  if (close && context.ui.exporting.stage != Stage::busy) context.focus = {};
}

}  // namespace warpwalk::panels
