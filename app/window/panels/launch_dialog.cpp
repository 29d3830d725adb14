#include "app/window/panels/launch_dialog.hpp"

#include <algorithm>
#include <utility>

#include "app/window/panels/widgets.hpp"
#include "visualizer/diagrams/drawing_parts.hpp"

namespace warpwalk::panels {
namespace {

constexpr float dialog_width = 700;
constexpr float name_width = 290;
constexpr float field_row_height = 40;
constexpr float row_width = dialog_width - 48 - scrollbar_width - 2;
constexpr Font error_font{Face::regular, 14};
constexpr const char* help =
    "An array, or what is expected of one, is zeros(N), ones(N), iota(N), random(N), [1, 2, 3] or @file.csv. "
    "A size may use a whole-number argument, as in ceil_div(n, 8).";

constexpr const char* program_help = "Spaces part the arguments, and quotes keep one together.";
constexpr float choice_height = 46;

void show_choice(Canvas& canvas, Rect row, EditState& state) {
  editing::LaunchForm& form = state.form;
  const bool was_whole = form.is_whole();
  if (button(canvas, row.cut_left(170), "The whole program",
             was_whole ? ButtonLook::chosen : ButtonLook::plain,
             "Run main(), and trace every launch (PageUp, PageDown)"))
    form.choose_whole(true);
  row.cut_left(8);
  const ButtonLook look = was_whole ? ButtonLook::plain : ButtonLook::chosen;
  if (button(canvas, row.cut_left(170), "One kernel alone",
             form.kernels().empty() ? ButtonLook::disabled : look,
             "Run one kernel at a size of your choosing (PageUp, PageDown)"))
    form.choose_whole(false);
  if (form.is_whole() != was_whole) state.form_field = 0;
}

float height_of(const diagrams::Style& style, const editing::FormField& field) {
  const float error = paragraph_height(style, field.error, error_font, row_width - name_width);
  return field_row_height + std::min(error, 5 * line_pitch(error_font));
}

}  // namespace

void LaunchDialog::press(const editor::Keystroke& stroke, EditState& state, EditCommands& commands) {
  std::vector<editing::FormField>& fields = state.form.fields;
  const bool turns = stroke.key == editor::EditKey::page_up || stroke.key == editor::EditKey::page_down;
  const bool back = stroke.key == editor::EditKey::up || (stroke.key == editor::EditKey::tab && stroke.shift);
  follows_field_ = true;
  if (stroke.key == editor::EditKey::escape) {
    state.form_open = false;
  } else if (stroke.key == editor::EditKey::enter) {
    commands.actions.push_back(editing::EditAction::launch);
  } else if (turns) {
    state.form.turn_kernel(stroke.key == editor::EditKey::page_up ? -1 : 1);
    state.form_field = 0;
  } else if (back || stroke.key == editor::EditKey::down || stroke.key == editor::EditKey::tab) {
    state.form_field = (state.form_field + (back ? fields.size() - 1 : 1)) % fields.size();
    fields[state.form_field].value.select_all();
  } else {
    copy_to_clipboard(edit_line(fields.at(state.form_field).value, stroke));
  }
}

void LaunchDialog::show_field(Canvas& canvas, Rect rect, EditState& state, std::size_t index) {
  const diagrams::Theme& theme = canvas.theme();
  editing::FormField& field = state.form.fields[index];
  Rect row = rect.cut_top(field_row_height).inset(0, 4);
  Rect name = row.cut_left(name_width);
  name.cut_right(12);
  name.cut_left(canvas.label(name, field.name, field.flag == "--arg" ? font::code : font::body, theme.text) +
                10);
  canvas.label(name, field.hint, font::label, theme.muted, Align::right);
  if (areas_[index].show_field(canvas, "field " + field.name, row, field.value, index == state.form_field,
                               !field.error.empty()))
    state.form_field = index;
  rect.cut_left(name_width);
  rect.height += 0.5F;
  canvas.paragraph(rect, field.error, error_font, theme.error);
}

void LaunchDialog::show(Canvas& canvas, EditState& state, EditCommands& commands) {
  const std::vector<editing::FormField>& fields = state.form.fields;
  areas_.resize(fields.size(), TextArea(editor::EditorView::Look::field));
  std::vector<float> tops{0};
  for (const editing::FormField& field : fields)
    tops.push_back(tops.back() + height_of(canvas.style(), field));
  const diagrams::Size size = canvas.size();
  const float height =
      std::min(tops.back() + 146 + (state.form.is_program() ? choice_height : 0), size.height - 24);
  const Rect rect{(size.width - dialog_width) / 2, (size.height - height) / 2, dialog_width, height};
  bool close = canvas.begin_overlay(rect);
  Rect room = rect.inset(24, 18);

  Rect heading = room.cut_top(34);
  heading.cut_right(scrollbar_width + 2);
  close |= button(canvas, heading.cut_right(76), "Close");
  heading.cut_right(8);
  const bool whole = state.form.is_whole();
  if (button(canvas, heading.cut_right(130), whole ? "Run the program" : "Run this launch",
             ButtonLook::primary, "Enter"))
    commands.actions.push_back(editing::EditAction::launch);
  heading.cut_right(8);
  const bool turn = !whole && state.form.kernels().size() > 1 &&
                    button(canvas, heading.cut_right(110), "Next kernel", ButtonLook::plain, "PageDown");
  canvas.label(heading, "Launch and arguments", font::title, canvas.theme().text);
  room.cut_top(14);
  const Rect choice = room.cut_top(state.form.is_program() ? choice_height : 0);
  canvas.paragraph(room.cut_bottom(48), whole ? program_help : help, font::label, canvas.theme().muted);
  room.cut_bottom(10);

  const std::size_t current = state.form_field;
  std::optional<Rect> reveal;
  follows_field_ |= std::exchange(revealed_field_, current) != current;
  if (std::exchange(follows_field_, false)) {
    reveal = Rect{0, tops.at(current), 0, tops.at(current + 1) - tops.at(current)};
    areas_.at(current).follow_cursor();
  }
  const Point origin = canvas.begin_scroll("fields", room, tops.back(), reveal);
  for (std::size_t k = 0; k < fields.size(); ++k) {
    const Rect row{room.x, origin.y + tops[k], row_width, tops[k + 1] - tops[k]};
    if (row.overlaps(room)) show_field(canvas, row, state, k);
  }
  Canvas::end_scroll();
  if (state.form.is_program()) show_choice(canvas, {choice.x, choice.y, choice.width, 34}, state);
  Canvas::end_overlay();
  if (turn) press({editor::EditKey::page_down}, state, commands);
  // The button names kernels only.
  if (turn && state.form.is_whole()) press({editor::EditKey::page_down}, state, commands);
  if (close) state.form_open = false;
}

}  // namespace warpwalk::panels
