#include "app/window/panels/key_list.hpp"

#include <algorithm>
#include <array>

#include "app/window/panels/widgets.hpp"

namespace warpwalk::panels {
namespace {

using KeyRow = std::pair<const char*, const char*>;

constexpr auto course_keys = std::to_array<KeyRow>({
    {"N, B", "Next page, the page before"},
    {"Enter", "Start or continue; check a prediction"},
    {"A", "Show me the answer, or try again"},
    {"J", "Return to the page's step and view"},
    {"U", "Shuffle the order of the threads"},
    {"V", "Glossary"},
    {"I", "Notes for the lecturer"},
    {"Ctrl+E", "Type in the exercise's editor, or stop"},
    {"Ctrl+Enter", "Grade your answer"},
    {"R", "Read the lesson again"},
});

constexpr auto workspace_keys = std::to_array<KeyRow>({
    {"W", "Show a race going wrong"},
    {"A", "Show or hide the answer"},
    {"C", "Compare with another kernel, or stop"},
    {"R", "Read the file and run it again"},
    {"Ctrl+E", "Edit the source, or stop"},
    {"Ctrl+Enter", "Run the edited source"},
    {"Ctrl+S", "Save it and run it"},
    {"Ctrl+L", "Set the launch and arguments"},
});

constexpr auto common_keys = std::to_array<KeyRow>({
    {"Right, Left", "Step forward, step back"},
    {"Home, End", "First step, last step"},
    {"Space", "Play or pause"},
    {">, <", "Play faster, slower"},
    {"G", "Step by line, by barrier or by launch"},
    {"1 to 9", "Choose a view"},
    {"+, -, 0", "Zoom in, out, and as at first"},
    {"H, L", "Pan left, right"},
    {"Down, Up", "Select the next thread, the one before"},
    {"], [", "Select the next block, the one before"},
    {"T", "Follow the selected thread"},
    {"F", "Go to the next finding"},
    {"Tab, Shift+Tab", "Choose a control, a diagram or the source"},
    {"Arrows, Enter", "Move within what Tab chose, and click"},
    {"M", "The course map"},
    {"K", "Choose a kernel"},
    {"Ctrl+O", "Open a file"},
    {"X", "Export a picture, an animation or a page"},
    {"P, F5", "Present, or stop"},
    {"S", "Settings"},
    {"D", "Dark or light"},
    {"Ctrl++, Ctrl+-", "Larger text, smaller text"},
    {"Esc", "Cancel, close, or clear the marks"},
    {"?", "List the keys"},
    {"Ctrl+Q", "Quit"},
});

}  // namespace

void show_keys(const PanelContext& context, KeySet set) {
  std::vector<KeyRow> key_list(common_keys.begin(), common_keys.end());
  if (set == KeySet::course) key_list.insert(key_list.begin(), course_keys.begin(), course_keys.end());
  if (set == KeySet::workspace)
    key_list.insert(key_list.end() - 7, workspace_keys.begin(), workspace_keys.end());
  Canvas& canvas = context.canvas;
  constexpr float row_height = 30;
  constexpr float column_width = 490;
  const std::size_t columns = canvas.size().width > (2 * column_width) + 80 ? 2 : 1;
  const std::size_t rows = (key_list.size() + columns - 1) / columns;
  const diagrams::Size list{column_width * static_cast<float>(columns),
                            row_height * static_cast<float>(rows)};
  const diagrams::Size size{list.width + 56, std::min(list.height + 86, canvas.size().height - 20)};
  const Rect rect{(canvas.size().width - size.width) / 2, (canvas.size().height - size.height) / 2,
                  size.width, size.height};
  bool close = canvas.begin_overlay(rect);
  Rect room = rect.inset(28, 20);
  close |= dialog_heading(canvas, room, "Keys");
  room.cut_top(10);
  const Point corner = canvas.begin_scroll("keys", room, list.height);
  if (const float stroke = canvas.arrow_stroke().y; stroke != 0) canvas.scroll_by(2 * row_height * stroke);
  for (std::size_t k = 0; k < key_list.size(); ++k) {
    const std::size_t column = k / rows;
    Rect row{corner.x + (column_width * static_cast<float>(column)),
             corner.y + (row_height * static_cast<float>(k % rows)), column_width - scrollbar_width,
             row_height};
    canvas.label(row.cut_left(152), key_list.at(k).first, font::code, canvas.theme().accent);
    canvas.label(row, key_list.at(k).second, font::body, canvas.theme().text);
  }
  Canvas::end_scroll();
  Canvas::end_overlay();
  if (close) context.focus = {};
}

}  // namespace warpwalk::panels
