#include "visualizer/panels/widgets.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace warpwalk {
namespace {

bool arrow_button(Canvas& canvas, const std::string& name, Rect rect, bool forwards, bool enabled) {
  const Theme& theme = canvas.theme();
  const Pointer pointer = canvas.region(name, rect);
  const Point middle = rect.centre();
  const float reach = forwards ? 3.5F : -3.5F;
  canvas.paint(Box{rect, enabled && pointer.hovering ? theme.page : theme.panel, {theme.border}, 5});
  canvas.paint(Triangle{{middle.x - reach, middle.y - 5},
                        {middle.x + reach, middle.y},
                        {middle.x - reach, middle.y + 5},
                        enabled ? theme.text : theme.outline});
  return enabled && pointer.clicked;
}

Selection after_click(const Hit& hit, Selection selection) {
  if (hit.turn) selection.pages[hit.turn->key] = hit.turn->page;
  if (!hit.block && !hit.thread) return selection;
  const std::uint64_t block = hit.block.value_or(selection.block);
  // A second click lets go of a thread.
  const bool again = block == selection.block && hit.thread == selection.thread;
  selection.block = block;
  selection.thread = again ? std::nullopt : hit.thread;
  return selection;
}

}  // namespace

void card(Canvas& canvas, Rect rect) {
  canvas.paint(Box{rect, canvas.theme().panel, {canvas.theme().border}, 8});
}

bool button(Canvas& canvas, Rect rect, const std::string& text, ButtonLook look, const std::string& tooltip) {
  const Theme& theme = canvas.theme();
  const Pointer pointer = canvas.region(text, rect);
  Box box{rect, theme.panel, {theme.border}, 7};
  Colour ink = theme.text;
  switch (look) {
    case ButtonLook::primary:
      box = {rect, theme.accent, {}, 7};
      ink = theme.on_accent;
      break;
    case ButtonLook::chosen:
      box = {rect, theme.wash(theme.accent), {theme.accent, 1.5F}, 7};
      ink = theme.accent;
      break;
    case ButtonLook::disabled: ink = theme.faint; break;
    case ButtonLook::plain: break;
  }
  if (pointer.hovering && look != ButtonLook::disabled)
    box.fill = mix(box.fill, theme.text, pointer.holding ? 0.14F : 0.06F);
  canvas.paint(box);
  canvas.label(rect, text, font::label, ink, Align::centre);
  if (pointer.hovering) canvas.tooltip(tooltip);
  return pointer.clicked && look != ButtonLook::disabled;
}

std::optional<std::size_t> slider(Canvas& canvas, const std::string& name, Rect rect, std::size_t position,
                                  std::size_t count, bool focused) {
  const Theme& theme = canvas.theme();
  const Pointer pointer = canvas.region(name, rect);
  const Rect track = rect.inset(12, (rect.height - 6) / 2);
  const auto last = static_cast<double>(count - 1);
  std::size_t shown = position;
  if (pointer.holding) {
    shown = static_cast<std::size_t>(
        std::llround(std::clamp((pointer.at.x - track.x) / track.width, 0.0F, 1.0F) * last));
  }
  const float reach = count > 1 ? static_cast<float>(static_cast<double>(shown) / last) * track.width : 0;
  const Point knob{track.x + reach, track.centre().y};
  canvas.paint(Box{track.inset(-6, 0), theme.border, {}, 3});
  canvas.paint(Box{{track.x - 6, track.y, reach + 6, track.height}, theme.accent, {}, 3});
  if (focused || pointer.hovering || pointer.holding)
    canvas.paint(Circle{knob, 13, theme.tint(theme.accent)});
  canvas.paint(Circle{knob, 8.5F, theme.panel, {theme.accent, 2}});
  return shown != position ? std::optional(shown) : std::nullopt;
}

std::optional<std::uint64_t> chooser(Canvas& canvas, const std::string& noun, Rect& room,
                                     std::optional<std::uint64_t> value, std::uint64_t count) {
  const Style& style = canvas.style();
  const float margin = (room.height - 26) / 2;
  std::optional<std::uint64_t> chosen;
  room.cut_right(
      canvas.label(room, fmt::format("of {}", count), font::label, style.theme.muted, Align::right) + 8);
  if (arrow_button(canvas, "next " + noun, room.cut_right(24).inset(0, margin), true,
                   !value || *value + 1 < count)) {
    chosen = value ? *value + 1 : 0;
  }
  const float width = style.fonts.width(std::to_string(count - 1), font::label) + 26;
  const std::optional<std::int64_t> typed =
      canvas.number_field(noun, room.cut_right(width).inset(3, margin), value);
  if (typed) chosen = std::min(static_cast<std::uint64_t>(std::max<std::int64_t>(*typed, 0)), count - 1);
  if (arrow_button(canvas, "previous " + noun, room.cut_right(24).inset(0, margin), false, value > 0U)) {
    chosen = value.value_or(1) - 1;
  }
  room.cut_right(8);
  room.cut_right(canvas.label(room, noun, font::label, style.theme.muted, Align::right) + 12);
  return chosen;
}

void spinner(Canvas& canvas, Point centre) {
  constexpr int dots = 8;
  constexpr double tick = 0.125;
  const auto lead = static_cast<int>(std::fmod(ImGui::GetTime() / tick, dots));
  for (int k = 0; k < dots; ++k) {
    const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(lead - k) / dots;
    canvas.paint(Circle{{centre.x + (7 * std::cos(angle)), centre.y + (7 * std::sin(angle))},
                        2,
                        mix(canvas.theme().accent, canvas.theme().panel, static_cast<float>(k) / dots)});
  }
  canvas.redraw_in(tick);
}

void show_drawing(Canvas& canvas, const std::string& name, const Drawing& drawing, Point origin,
                  Player& player) {
  canvas.paint(drawing, origin);
  const Pointer pointer = canvas.region(name, {origin.x, origin.y, drawing.size.width, drawing.size.height});
  const Hit* hit =
      pointer.hovering ? drawing.hit_at({pointer.at.x - origin.x, pointer.at.y - origin.y}) : nullptr;
  if (hit == nullptr) return;
  canvas.tooltip(hit->tooltip);
  if (hit->block || hit->thread || hit->turn) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  if (pointer.clicked) player.select(after_click(*hit, player.selection()));
}

}  // namespace warpwalk
