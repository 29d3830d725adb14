#include "app/window/panels/widgets.hpp"

#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace warpwalk::panels {
namespace {

bool arrow_button(Canvas& canvas, const std::string& name, Rect rect, bool forwards, bool enabled) {
  const diagrams::Theme& theme = canvas.theme();
  const Pointer pointer = canvas.region(name, rect);
  const Point middle = rect.centre();
  const float reach = forwards ? 3.5F : -3.5F;
  canvas.paint(Box{rect, enabled && pointer.hovering ? theme.page : theme.panel, {theme.border}, 5});
  canvas.paint(diagrams::Triangle{{middle.x - reach, middle.y - 5},
                                  {middle.x + reach, middle.y},
                                  {middle.x - reach, middle.y + 5},
                                  enabled ? theme.text : theme.outline});
  return enabled && pointer.clicked;
}

}  // namespace

void card(Canvas& canvas, Rect rect) {
  canvas.paint(Box{rect, canvas.theme().panel, {canvas.theme().border}, 8});
}

bool button(Canvas& canvas, Rect rect, const std::string& text, ButtonLook look, const std::string& tooltip) {
  const diagrams::Theme& theme = canvas.theme();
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

bool text_button(Canvas& canvas, const std::string& name, Rect rect, const std::string& text,
                 const std::string& tooltip) {
  const Pointer pointer = canvas.region(name, rect);
  if (pointer.hovering) {
    canvas.paint(Box{rect, canvas.theme().page, {}, 6});
    canvas.tooltip(tooltip);
  }
  canvas.label(rect.inset(6, 0), text, font::label, canvas.theme().accent);
  return pointer.clicked;
}

std::optional<std::size_t> slider(Canvas& canvas, const std::string& name, Rect rect, std::size_t position,
                                  std::size_t count) {
  const diagrams::Theme& theme = canvas.theme();
  const Pointer pointer = canvas.region(name, rect, Arrows::taken);
  const Rect track = rect.inset(12, (rect.height - 6) / 2);
  const auto last = static_cast<double>(count - 1);
  std::size_t shown = position;
  if (pointer.focused) {
    const float stroke = canvas.arrow_stroke().x;
    if (stroke > 0 && shown + 1 < count) ++shown;
    if (stroke < 0 && shown > 0) --shown;
  }
  if (pointer.holding) {
    shown = static_cast<std::size_t>(
        std::llround(std::clamp((pointer.at.x - track.x) / track.width, 0.0F, 1.0F) * last));
  }
  const float reach = count > 1 ? static_cast<float>(static_cast<double>(shown) / last) * track.width : 0;
  const Point knob{track.x + reach, track.centre().y};
  canvas.paint(Box{track.inset(-6, 0), theme.border, {}, 3});
  canvas.paint(Box{{track.x - 6, track.y, reach + 6, track.height}, theme.accent, {}, 3});
  if (pointer.hovering || pointer.holding) canvas.paint(diagrams::Circle{knob, 13, theme.tint(theme.accent)});
  canvas.paint(diagrams::Circle{knob, 8.5F, theme.panel, {theme.accent, 2}});
  return shown != position ? std::optional(shown) : std::nullopt;
}

std::optional<std::uint64_t> chooser(Canvas& canvas, const std::string& noun, Rect& room,
                                     std::optional<std::uint64_t> value, std::uint64_t count) {
  const diagrams::Style& style = canvas.style();
  const float margin = (room.height - 26) / 2;
  std::optional<std::uint64_t> chosen;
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
  room.cut_right(6);
  add_right_label(canvas, room, noun, 12, style.theme.muted);
  return chosen;
}

void spinner(Canvas& canvas, Point centre) {
  constexpr int dots = 8;
  constexpr double tick = 0.125;
  const auto lead = static_cast<int>(std::fmod(ImGui::GetTime() / tick, dots));
  for (int k = 0; k < dots; ++k) {
    const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(lead - k) / dots;
    canvas.paint(
        diagrams::Circle{{centre.x + (7 * std::cos(angle)), centre.y + (7 * std::sin(angle))},
                         2,
                         mix(canvas.theme().accent, canvas.theme().panel, static_cast<float>(k) / dots)});
  }
  canvas.redraw_in(tick);
}

void add_text(Canvas& canvas, Rect& room, std::string_view text, Font font, Colour colour) {
  room.cut_top(canvas.paragraph(room, text, font, colour));
}

Rect boxed(Canvas& canvas, Rect& room, Colour ground, Colour outline,
           const std::function<void(Rect&)>& fill) {
  // The height is known only once the contents are painted, so the box goes in a layer beneath them.
  ImDrawList* list = ImGui::GetWindowDrawList();
  ImDrawListSplitter layers;
  layers.Split(list, 2);
  layers.SetCurrentChannel(list, 1);
  Rect inside = room.inset(4, 7);
  fill(inside);
  const Rect rect = room.cut_top(inside.y - room.y + 9).inset(-6, 0);
  layers.SetCurrentChannel(list, 0);
  canvas.paint(Box{rect, ground, {outline}, 8});
  layers.Merge(list);
  room.cut_top(8);
  return rect;
}

void scroll_by_keys(Canvas& canvas, const std::string& name, Rect rect) {
  if (!canvas.region(name, rect, Arrows::taken).focused) return;
  if (const float stroke = canvas.arrow_stroke().y; stroke != 0) canvas.scroll_by(48 * stroke);
}

bool close_button(Canvas& canvas, const std::string& name, Rect rect) {
  const Pointer pointer = canvas.region(name, rect);
  const diagrams::Stroke stroke{pointer.hovering ? canvas.theme().text : canvas.theme().muted, 1.5F};
  const auto [x, y] = rect.centre();
  canvas.paint(diagrams::Line{{x - 5, y - 5}, {x + 5, y + 5}, stroke});
  canvas.paint(diagrams::Line{{x - 5, y + 5}, {x + 5, y - 5}, stroke});
  if (pointer.hovering) canvas.tooltip(name);
  return pointer.clicked;
}

bool dialog_heading(Canvas& canvas, Rect& room, std::string_view title) {
  Rect heading = room.cut_top(34);
  const bool closed = button(canvas, heading.cut_right(76), "Close");
  canvas.label(heading, title, font::title, canvas.theme().text);
  return closed;
}

void add_right_label(Canvas& canvas, Rect& room, std::string_view text, float gap, Colour colour) {
  room.cut_right(canvas.label(room, text, font::label, colour, Align::right) + gap);
}

void Scroller::show(Canvas& canvas, const char* name, Rect rect, const std::function<void(Rect&)>& fill) {
  constexpr float endless = 1e6F;
  top_ = canvas.begin_scroll(name, rect, height_, std::exchange(reveal_, std::nullopt)).y;
  Rect room{rect.x, top_, rect.width, endless};
  fill(room);
  Canvas::end_scroll();
  const float height = std::round(room.y - top_);
  if (std::abs(height - height_) <= 1) return;
  height_ = height;
  canvas.redraw_in(0);
}

void Scroller::reveal(Canvas& canvas, Rect rect) {
  reveal_ = Rect{0, rect.y - top_, 0, rect.height}.inset(0, -4);
  canvas.redraw_in(0);
}

}  // namespace warpwalk::panels
