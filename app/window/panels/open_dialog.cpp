#include "app/window/panels/open_dialog.hpp"

#include <algorithm>
#include <utility>

#include "app/window/panels/widgets.hpp"
#include "kernels/base/utf8.hpp"

namespace warpwalk::panels {
namespace {

constexpr float file_row_height = 30;
constexpr std::ptrdiff_t page_rows = 10;

// A path's end says the most.
std::string end_of(const diagrams::Style& style, const std::string& path, float room) {
  std::size_t start = 0;
  while (start < path.size() && style.fonts.width("…" + path.substr(start), font::label) > room)
    start = utf8::character_end(path, start);
  return start == 0 ? path : "…" + path.substr(start);
}

}  // namespace

void OpenDialog::choose(EditCommands& commands) {
  follows_selection_ = true;
  const std::optional<std::filesystem::path> file = browser_.choose();
  if (!file) return;
  commands.open = file->string();
  closed_ = true;
}

void OpenDialog::press(const editor::Keystroke& stroke, EditCommands& commands) {
  const auto selected = static_cast<std::ptrdiff_t>(browser_.selected());
  const std::string before = browser_.typed.text();
  follows_selection_ = true;
  field_.follow_cursor();
  switch (stroke.key) {
    case editor::EditKey::escape: closed_ = true; break;
    case editor::EditKey::enter: choose(commands); break;
    case editor::EditKey::tab: browser_.complete(); break;
    case editor::EditKey::up: browser_.select(selected - 1); break;
    case editor::EditKey::down: browser_.select(selected + 1); break;
    case editor::EditKey::page_up: browser_.select(selected - page_rows); break;
    case editor::EditKey::page_down: browser_.select(selected + page_rows); break;
    default:
      if (stroke.key == editor::EditKey::backspace && before.empty()) browser_.go_up();
      copy_to_clipboard(edit_line(browser_.typed, stroke));
      if (browser_.typed.text() != before) browser_.refresh();
  }
}

void OpenDialog::show_entries(Canvas& canvas, Rect rect, EditCommands& commands) {
  const diagrams::Theme& theme = canvas.theme();
  const std::vector<editor::FolderEntry>& entries = browser_.entries();
  const auto top_of = [](std::size_t entry) { return file_row_height * static_cast<float>(entry); };
  std::optional<Rect> reveal;
  if (std::exchange(follows_selection_, false))
    reveal = Rect{0, top_of(browser_.selected()), 0, file_row_height};
  const Point origin = canvas.begin_scroll("files", rect, top_of(entries.size()), reveal);
  bool clicked = false;
  for (std::size_t k = 0; k < entries.size(); ++k) {
    const Rect row{rect.x, origin.y + top_of(k), rect.width - scrollbar_width - 2, file_row_height};
    if (!row.overlaps(rect)) continue;
    const editor::FolderEntry& entry = entries[k];
    const Pointer pointer = canvas.region("file " + entry.name, row);
    if (pointer.clicked) browser_.select(static_cast<std::ptrdiff_t>(k));
    clicked |= pointer.clicked;
    if (k == browser_.selected() || pointer.hovering)
      canvas.paint(Box{row, k == browser_.selected() ? theme.tint(theme.accent) : theme.inset, {}, 5});
    Rect room = row.inset(10, 0);
    const Rect icon = room.cut_left(28);
    if (entry.is_folder) {
      canvas.paint(Box{{icon.x, icon.y + 8, 8, 5}, theme.faint, {}, 1.5F});
      canvas.paint(Box{{icon.x, icon.y + 10, 17, 12}, theme.faint, {}, 2});
    } else {
      canvas.paint(Box{{icon.x + 2, icon.y + 7, 13, 16}, {}, {theme.accent, 1.5F}, 2});
    }
    canvas.label(room, entry.name == ".." ? "Up one folder" : entry.name, font::body,
                 entry.name == ".." ? theme.muted : theme.text);
  }
  Canvas::end_scroll();
  if (clicked) choose(commands);
}

void OpenDialog::show(Canvas& canvas, EditCommands& commands) {
  const diagrams::Theme& theme = canvas.theme();
  const diagrams::Size size = canvas.size();
  const Rect rect =
      canvas.area().inset(std::max((size.width - 680) / 2, 12.0F), std::max((size.height - 580) / 2, 12.0F));
  closed_ |= canvas.begin_overlay(rect);
  Rect room = rect.inset(24, 18);
  closed_ |= dialog_heading(canvas, room, "Open a file");
  canvas.label(room.cut_top(34), end_of(canvas.style(), browser_.folder().string(), room.width), font::label,
               theme.muted);
  const Rect field = room.cut_top(34);
  field_.show_field(canvas, "path", field, browser_.typed, true);
  if (browser_.typed.text().empty())
    canvas.label(field.inset(12, 0), "Type a name or a path", font::label, theme.faint);
  room.cut_top(10);
  const bool is_fine = browser_.problem().empty();
  canvas.label(room.cut_bottom(24),
               is_fine ? "Source (.cu, .hip, .cl), launch (.json) or trace (.wwt). Or drop one on the window."
                       : browser_.problem(),
               font::label, is_fine ? theme.muted : theme.error);
  room.cut_bottom(8);
  show_entries(canvas, room, commands);
  Canvas::end_overlay();
}

}  // namespace warpwalk::panels
