#include "app/window/panels/settings_box.hpp"

#include <fmt/format.h>

#include "app/window/panels/widgets.hpp"
#include "visualizer/diagrams/drawing_parts.hpp"

namespace warpwalk::panels {
namespace {

constexpr float setting_row_height = 42;

template <typename Value>
void choose(Canvas& canvas, Rect& room, const char* label, Value& value,
            const std::vector<std::pair<std::string, Value>>& choices) {
  Rect row = room.cut_top(setting_row_height);
  canvas.label(row.cut_left(100), label, font::label, canvas.theme().muted);
  const float width = row.width / static_cast<float>(choices.size());
  for (const auto& [name, choice] : choices) {
    if (button(canvas, row.cut_left(width).inset(2, 5), name,
               choice == value ? ButtonLook::chosen : ButtonLook::plain))
      value = choice;
  }
}

}  // namespace

void show_settings(const PanelContext& context) {
  Canvas& canvas = context.canvas;
  session::Preferences& preferences = context.ui.preferences;
  const std::string& note = context.ui.preferences_note;
  constexpr float width = 470;
  const float note_height = note.empty() ? 0 : paragraph_height(canvas.style(), note, font::note, width - 36);
  const Rect rect{canvas.size().width - width - 12, 50, width, (5 * setting_row_height) + 30 + note_height};
  if (canvas.begin_overlay(rect)) context.focus = {};
  Rect room = rect.inset(18, 12);

  std::vector<std::pair<std::string, int>> sizes;
  std::vector<std::pair<std::string, int>> speeds;
  for (std::size_t k = 0; k < session::text_percents.size(); ++k) {
    sizes.emplace_back(fmt::format("{}%", session::text_percents.at(k)), session::text_percents.at(k));
    speeds.emplace_back(fmt::format("{}×", session::speed_percents.at(k) / 100.0),
                        session::speed_percents.at(k));
  }
  choose(canvas, room, "Theme", preferences.dark, {{"Light", false}, {"Dark", true}});
  choose(canvas, room, "Text size", preferences.text_percent, sizes);
  choose(canvas, room, "Play speed", preferences.speed_percent, speeds);
  choose(canvas, room, "Motion", preferences.reduced_motion, {{"Full", false}, {"Reduced", true}});
  Rect last = room.cut_top(setting_row_height + 6).inset(2, 8);
  if (button(canvas, last.cut_left(130), "List the keys", ButtonLook::plain, "Or press ?"))
    context.focus = {Overlay::keys};
  if (button(canvas, last.cut_right(76), "Close")) context.focus = {};
  canvas.paragraph(room.inset(0, -1), note, font::note, canvas.theme().warning);
  Canvas::end_overlay();
}

}  // namespace warpwalk::panels
