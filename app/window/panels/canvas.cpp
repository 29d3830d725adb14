#include "app/window/panels/canvas.hpp"

#include <imgui.h>

#include <array>
#include <charconv>
#include <cmath>

#include "visualizer/diagrams/drawing_parts.hpp"

namespace warpwalk::panels {
namespace {

constexpr ImGuiWindowFlags bare_window =
    ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoNav |
    ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoSavedSettings;

void begin_layer(const char* name, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
  ImGui::Begin(name, nullptr, bare_window | flags);
}

void apply_theme(const diagrams::Theme& theme) {
  ImGuiStyle& look = ImGui::GetStyle();
  look.WindowPadding = {0, 0};
  look.WindowBorderSize = 0;
  for (const auto& [part, colour] :
       std::initializer_list<std::pair<ImGuiCol, Colour>>{{ImGuiCol_Text, theme.text},
                                                          {ImGuiCol_InputTextCursor, theme.text},
                                                          {ImGuiCol_TextSelectedBg, theme.tint(theme.accent)},
                                                          {ImGuiCol_FrameBg, {}},
                                                          {ImGuiCol_NavCursor, {}},
                                                          {ImGuiCol_ScrollbarBg, {}},
                                                          {ImGuiCol_ScrollbarGrab, theme.bar},
                                                          {ImGuiCol_ScrollbarGrabHovered, theme.faint},
                                                          {ImGuiCol_ScrollbarGrabActive, theme.muted}}) {
    std::span(look.Colors)[static_cast<std::size_t>(part)] =
        ImGui::ColorConvertU32ToFloat4(imgui_colour(colour));
  }
}

}  // namespace

float display_scale(diagrams::Size window, float density) {
  // Type shrinks a little in a small window, and further only once the panels would not fit.
  return std::min(std::max(scale_to_fit({1600, 900}, window), 0.9F * density),
                  scale_to_fit({1340, 740}, window));
}

Canvas::Canvas(const diagrams::Style& style) : style_(style), typefaces_(load_typefaces(style.fonts)) {
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.ConfigInputTextCursorBlink = false;
  io.KeyRepeatDelay = 0.4F;
}

void Canvas::begin(float scale) {
  apply_theme(style_.theme);
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  scale_ = scale;
  size_ = {std::floor((display.x / scale_) + 0.01F), std::floor((display.y / scale_) + 0.01F)};
  tooltip_.clear();
  next_frame_.reset();
  contents_ = {.moving_values = contents_.moving_values};
  move_focus();
  ImGui::GetStyle().ScrollbarSize = std::floor(scrollbar_width * scale_);
  // The wheel scrolls by lines of the current font.
  ImGui::PushFont(typefaces_[0], imgui_font_size(style_.fonts, font::label, scale_));
  begin_layer("panels", ImGuiWindowFlags_NoBringToFrontOnFocus);
}

void Canvas::move_focus() {
  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) drop_focus();
  focus_moved_ = ImGui::IsKeyPressed(ImGuiKey_Tab, false) && !stops_.empty() && !ImGui::IsAnyItemActive();
  if (focus_moved_) {
    const auto at =
        static_cast<std::size_t>(std::ranges::find(stops_, focused_.name, &Stop::name) - stops_.begin());
    // In a quick stroke, Shift may be up again by the frame that sees Tab go down.
    const bool backwards = io.KeyShift || ImGui::IsKeyReleased(ImGuiMod_Shift);
    const std::size_t before = (at + stops_.size() - 1) % stops_.size();
    const std::size_t after = at + 1 < stops_.size() ? at + 1 : 0;
    focused_ = stops_[backwards ? before : after];
  }
  stops_.clear();
  focus_ring_.reset();
}

void Canvas::end() {
  ImGui::End();
  ImGui::PopFont();
  if (std::ranges::count(stops_, focused_.name, &Stop::name) == 0) drop_focus();
  contents_.focused = focused_.name;
  if (has_focus() && focus_ring_) {
    paint_shape({ImGui::GetForegroundDrawList(), &style_.fonts, typefaces_, scale_},
                Box{focus_ring_->inset(-3, -3), {}, {theme().text, 2}, 9});
  }
  if (!tooltip_.empty()) paint_tooltip();
}

void Canvas::paint(const diagrams::Shape& shape, Point origin) {
  paint_shape({ImGui::GetWindowDrawList(), &style_.fonts, typefaces_, scale_, origin}, shape);
  if (const auto* text = std::get_if<diagrams::Text>(&shape))
    (text->continues ? contents_.texts.back() : contents_.texts.emplace_back()) += text->text;
}

void Canvas::paint(const Drawing& drawing, Point origin) {
  for (const diagrams::Shape& shape : drawing.shapes) paint(shape, origin);
}

float Canvas::label(Rect room, std::string_view text, Font font, Colour colour, Align align) {
  Drawing drawing;
  const float width = add_label(drawing, style_, room, text, font, colour, align);
  paint(drawing, {});
  return width;
}

float Canvas::paragraph(Rect room, std::string_view text, Font font, Colour colour, Align align) {
  Drawing drawing;
  const float height = add_paragraph(drawing, style_, room, text, font, colour, align);
  paint(drawing, {});
  return height;
}

Rect Canvas::in_pixels(Rect rect) const {
  return {rect.x * scale_, rect.y * scale_, rect.width * scale_, rect.height * scale_};
}

void Canvas::name_place(const std::string& name, Rect rect) {
  if (!contents_.controls.emplace(prefix_ + name, in_pixels(rect)).second)
    contents_.namesakes.push_back(name);
}

void Canvas::name_spot(const std::string& words, Rect rect) {
  contents_.spots.emplace_back(prefix_ + words, in_pixels(rect));
}

bool Canvas::add_stop(const std::string& name, Rect rect, Arrows arrows) {
  name_place(name, rect);
  stops_.push_back({prefix_ + name, arrows});
  anchor_.reset();
  if (stops_.back().name != focused_.name) return false;
  anchor_ = Point{rect.x, rect.bottom() - 12};
  const float top = ImGui::GetWindowPos().y / scale_;
  const float bottom = top + (ImGui::GetWindowHeight() / scale_);
  if (focus_moved_ && rect.y < top) scroll_by(rect.y - top);
  if (focus_moved_ && rect.y > top && rect.bottom() > bottom)
    scroll_by(std::min(rect.bottom() - bottom, rect.y - top));
  const float first = std::max(rect.y, top);
  if (const float last = std::min(rect.bottom(), bottom); first < last)
    focus_ring_ = Rect{rect.x, first, rect.width, last - first};
  return true;
}

Pointer Canvas::region(const std::string& name, Rect rect, Arrows arrows) {
  const bool focused = add_stop(name, rect, arrows);
  ImGui::SetCursorScreenPos({rect.x * scale_, rect.y * scale_});
  const bool clicked = ImGui::InvisibleButton(
      (prefix_ + name).c_str(), {std::max(rect.width * scale_, 1.0F), std::max(rect.height * scale_, 1.0F)});
  const ImGuiIO& io = ImGui::GetIO();
  const bool hovering = ImGui::IsItemHovered();
  // A quick drag's last move comes in the same frame as its release.
  const bool held = ImGui::IsItemActive() || ImGui::IsItemDeactivated();
  return {{io.MousePos.x / scale_, io.MousePos.y / scale_},
          has_focus() ? focused : hovering,
          held && ImGui::IsMousePosValid(),
          clicked || (focused && enter_pressed()),
          hovering ? io.MouseWheel : 0,
          focused};
}

bool Canvas::enter_pressed() {
  return ImGui::IsKeyPressed(ImGuiKey_Enter, false) || ImGui::IsKeyPressed(ImGuiKey_KeypadEnter, false);
}

bool Canvas::anything_pressed() {
  // Mouse buttons count as keys.
  for (int key = ImGuiKey_NamedKey_BEGIN; key < ImGuiKey_NamedKey_END; ++key) {
    if (ImGui::IsKeyPressed(static_cast<ImGuiKey>(key), false)) return true;
  }
  return false;
}

Point Canvas::arrow_stroke() {
  const auto axis = [&](ImGuiKey less, ImGuiKey more) {
    // A held key repeats only while there are frames.
    if (ImGui::IsKeyDown(less) || ImGui::IsKeyDown(more)) redraw_in(ImGui::GetIO().KeyRepeatRate);
    return static_cast<float>(ImGui::IsKeyPressed(more)) - static_cast<float>(ImGui::IsKeyPressed(less));
  };
  return {axis(ImGuiKey_LeftArrow, ImGuiKey_RightArrow), axis(ImGuiKey_UpArrow, ImGuiKey_DownArrow)};
}

void Canvas::tooltip(std::string text, std::optional<Point> at) {
  tooltip_ = std::move(text);
  tooltip_at_ = at ? at : anchor_;
}

void Canvas::paint_tooltip() {
  constexpr float widest = 440;
  diagrams::Size size{0, 12};
  for (const diagrams::TextRuns& line : wrap_prose(style_.fonts, tooltip_, font::label, widest)) {
    size.width = std::max(size.width, prose_width(style_.fonts, line, font::label) + 21);
    size.height += line_pitch(font::label);
  }
  const ImVec2 mouse = ImGui::GetIO().MousePos;
  const Point at = tooltip_at_.value_or(Point{mouse.x / scale_, mouse.y / scale_});
  Rect rect{std::min(at.x + 14, size_.width - size.width - 4), at.y + 20, size.width, size.height};
  if (rect.bottom() > size_.height) rect.y = std::max(rect.y - size.height - 44, 0.0F);

  Drawing drawing;
  drawing.add(Box{rect, theme().text, {}, 6});
  add_paragraph(drawing, style_, rect.inset(10, 5.5F), tooltip_, font::label, theme().panel);
  for (const diagrams::Shape& shape : drawing.shapes) {
    paint_shape({ImGui::GetForegroundDrawList(), &style_.fonts, typefaces_, scale_}, shape);
  }
  contents_.texts.push_back(diagrams::plain_text(tooltip_));
}

std::optional<std::int64_t> Canvas::number_field(const std::string& name, Rect rect,
                                                 std::optional<std::int64_t> value) {
  const bool focused = add_stop(name, rect, Arrows::left_alone);
  std::array<char, 24> text{};
  if (value) std::to_chars(text.begin(), text.end() - 1, *value);
  paint(Box{rect, theme().panel, {theme().border}, 5});

  const float spare = (rect.width * scale_) - ImGui::CalcTextSize(text.data()).x;
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding,
                      {std::floor(std::clamp(spare / 2, 2.0F, 10 * scale_)),
                       std::floor(((rect.height * scale_) - ImGui::GetFontSize()) / 2)});
  ImGui::SetCursorScreenPos({std::round(rect.x * scale_), std::round(rect.y * scale_)});
  ImGui::SetNextItemWidth(rect.width * scale_);
  if (focused && enter_pressed() && !ImGui::IsAnyItemActive()) {
    ImGui::SetKeyboardFocusHere();
    typing_frames_ = 3;
  }
  if (focused && typing_frames_ > 0) {
    --typing_frames_;
    redraw_in(0);
  }
  ImGui::InputText(("##" + prefix_ + name).c_str(), text.data(), text.size(),
                   ImGuiInputTextFlags_CharsDecimal | ImGuiInputTextFlags_AutoSelectAll);
  ImGui::PopStyleVar();
  contents_.typing |= ImGui::IsItemActive();
  if (ImGui::IsItemActive()) paint(Box{rect, {}, {theme().accent, 1.5F}, 5});
  if (!ImGui::IsItemDeactivatedAfterEdit()) return std::nullopt;

  std::int64_t entered = 0;
  const bool read = std::from_chars(text.begin(), text.end(), entered).ec == std::errc{};
  return read && entered != value ? std::optional(entered) : std::nullopt;
}

Point Canvas::begin_scroll(const char* name, Rect rect, float content_height, std::optional<Rect> reveal) {
  ImGui::SetCursorScreenPos({rect.x * scale_, rect.y * scale_});
  ImGui::SetNextWindowContentSize({0, std::max(content_height * scale_, 1.0F)});
  ImGui::BeginChild((prefix_ + name).c_str(), {rect.width * scale_, rect.height * scale_}, 0,
                    ImGuiWindowFlags_NoNav | ImGuiWindowFlags_NoBackground);
  const float top = ImGui::GetScrollY() / scale_;
  if (reveal && (reveal->y < top || reveal->bottom() > top + rect.height)) {
    const bool far = reveal->bottom() < top || reveal->y > top + rect.height;
    const bool too_tall = reveal->height > rect.height;
    const float nearest = reveal->y < top || too_tall ? reveal->y : reveal->bottom() - rect.height;
    ImGui::SetScrollY(std::max(far && !too_tall ? reveal->centre().y - (rect.height / 2) : nearest, 0.0F) *
                      scale_);
    redraw_in(0);
  }
  return {rect.x, rect.y - top};
}

void Canvas::end_scroll() { ImGui::EndChild(); }

void Canvas::scroll_by(float distance) {
  ImGui::SetScrollY(std::max(ImGui::GetScrollY() + (distance * scale_), 0.0F));
  redraw_in(0);
}

void Canvas::end_overlay() { ImGui::End(); }

bool Canvas::begin_overlay(Rect rect) {
  stops_.clear();
  ImGui::SetNextWindowFocus();
  begin_layer("overlay", 0);
  for (const float spread : {2.0F, 4.0F, 7.0F, 11.0F}) {
    Colour shadow = diagrams::rgb(0);
    shadow.alpha = 9;
    paint(Box{rect.inset(-spread, -spread), shadow, {}, 8 + spread}, {0, 3});
  }
  paint(Box{rect, theme().panel, {theme().outline}, 8});
  return pressed_outside(rect);
}

bool Canvas::pressed_outside(Rect rect) const {
  const ImVec2 mouse = ImGui::GetIO().MousePos;
  return ImGui::IsMouseClicked(ImGuiMouseButton_Left) && !rect.contains({mouse.x / scale_, mouse.y / scale_});
}

}  // namespace warpwalk::panels
