#include "visualizer/panels/canvas.hpp"

#include <imgui.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "visualizer/diagrams/pieces.hpp"

namespace warpwalk {
namespace {

constexpr ImGuiWindowFlags bare_window =
    ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoNav |
    ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoSavedSettings;

void begin_layer(const char* name, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
  ImGui::Begin(name, nullptr, bare_window | flags);
}

void apply_theme(const Theme& theme) {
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

float display_scale(Size window, float density) {
  const auto filling = [&](Size layout) {
    return std::min(window.width / layout.width, window.height / layout.height);
  };
  // Type shrinks a little in a small window, and further only once the panels would not fit.
  return std::min(std::max(filling({1600, 900}), 0.9F * density), filling({1340, 740}));
}

Canvas::Canvas(const Style& style) : style_(style), typefaces_(load_typefaces(style.fonts)) {
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.ConfigInputTextCursorBlink = false;
  io.KeyRepeatDelay = 0.4F;
  apply_theme(style.theme);
}

void Canvas::begin(float density) {
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  scale_ = display_scale({display.x, display.y}, density);
  size_ = {std::floor((display.x / scale_) + 0.01F), std::floor((display.y / scale_) + 0.01F)};
  tooltip_.clear();
  next_frame_.reset();
  contents_ = {};
  ImGui::GetStyle().ScrollbarSize = std::floor(scrollbar_width * scale_);
  // The wheel scrolls by lines of the current font.
  ImGui::PushFont(typefaces_[0], imgui_font_size(style_.fonts, font::label, scale_));
  begin_layer("panels", ImGuiWindowFlags_NoBringToFrontOnFocus);
}

void Canvas::end() {
  ImGui::End();
  ImGui::PopFont();
  if (!tooltip_.empty()) paint_tooltip();
}

void Canvas::paint(const Shape& shape, Point origin) {
  paint_shape({ImGui::GetWindowDrawList(), &style_.fonts, typefaces_, scale_, origin}, shape);
  if (const auto* text = std::get_if<Text>(&shape)) contents_.texts.push_back(text->text);
}

void Canvas::paint(const Drawing& drawing, Point origin) {
  for (const Shape& shape : drawing.shapes) paint(shape, origin);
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

void Canvas::name_place(const std::string& name, Rect rect) {
  contents_.controls[name] = {rect.x * scale_, rect.y * scale_, rect.width * scale_, rect.height * scale_};
}

Pointer Canvas::region(const std::string& name, Rect rect) {
  name_place(name, rect);
  ImGui::SetCursorScreenPos({rect.x * scale_, rect.y * scale_});
  const bool clicked = ImGui::InvisibleButton(
      name.c_str(), {std::max(rect.width * scale_, 1.0F), std::max(rect.height * scale_, 1.0F)});
  const ImGuiIO& io = ImGui::GetIO();
  const bool hovering = ImGui::IsItemHovered();
  // A quick drag's last move comes in the same frame as its release.
  const bool held = ImGui::IsItemActive() || ImGui::IsItemDeactivated();
  return {{io.MousePos.x / scale_, io.MousePos.y / scale_},
          hovering,
          held && ImGui::IsMousePosValid(),
          clicked,
          hovering ? io.MouseWheel : 0};
}

void Canvas::tooltip(std::string text) { tooltip_ = std::move(text); }

void Canvas::paint_tooltip() {
  constexpr float widest = 440;
  Size size{0, 12};
  for (const std::string& line : style_.fonts.wrap(tooltip_, font::label, widest)) {
    size.width = std::max(size.width, style_.fonts.width(line, font::label) + 21);
    size.height += line_pitch(font::label);
  }
  const ImVec2 mouse = ImGui::GetIO().MousePos;
  Rect rect{std::min((mouse.x / scale_) + 14, size_.width - size.width - 4), (mouse.y / scale_) + 20,
            size.width, size.height};
  if (rect.bottom() > size_.height) rect.y -= size.height + 30;

  Drawing drawing;
  drawing.add(Box{rect, theme().text, {}, 6});
  add_paragraph(drawing, style_, rect.inset(10, 5.5F), tooltip_, font::label, theme().panel);
  for (const Shape& shape : drawing.shapes) {
    paint_shape({ImGui::GetForegroundDrawList(), &style_.fonts, typefaces_, scale_}, shape);
  }
  contents_.texts.push_back(tooltip_);
}

std::optional<std::int64_t> Canvas::number_field(const std::string& name, Rect rect,
                                                 std::optional<std::int64_t> value) {
  name_place(name, rect);
  std::array<char, 24> text{};
  if (value) std::to_chars(text.begin(), text.end() - 1, *value);
  paint(Box{rect, theme().panel, {theme().border}, 5});

  const float spare = (rect.width * scale_) - ImGui::CalcTextSize(text.data()).x;
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding,
                      {std::floor(std::clamp(spare / 2, 2.0F, 10 * scale_)),
                       std::floor(((rect.height * scale_) - ImGui::GetFontSize()) / 2)});
  ImGui::SetCursorScreenPos({std::round(rect.x * scale_), std::round(rect.y * scale_)});
  ImGui::SetNextItemWidth(rect.width * scale_);
  ImGui::InputText(("##" + name).c_str(), text.data(), text.size(),
                   ImGuiInputTextFlags_CharsDecimal | ImGuiInputTextFlags_AutoSelectAll);
  ImGui::PopStyleVar();
  if (ImGui::IsItemActive()) paint(Box{rect, {}, {theme().accent, 1.5F}, 5});
  if (!ImGui::IsItemDeactivatedAfterEdit()) return std::nullopt;

  std::int64_t entered = 0;
  const bool read = std::from_chars(text.begin(), text.end(), entered).ec == std::errc{};
  return read && entered != value ? std::optional(entered) : std::nullopt;
}

Point Canvas::begin_scroll(const char* name, Rect rect, float content_height, std::optional<Rect> reveal) {
  ImGui::SetCursorScreenPos({rect.x * scale_, rect.y * scale_});
  ImGui::SetNextWindowContentSize({0, std::max(content_height * scale_, 1.0F)});
  ImGui::BeginChild(name, {rect.width * scale_, rect.height * scale_}, 0,
                    ImGuiWindowFlags_NoNav | ImGuiWindowFlags_NoBackground);
  const float top = ImGui::GetScrollY() / scale_;
  if (reveal && (reveal->y < top || reveal->bottom() > top + rect.height)) {
    const bool far = reveal->bottom() < top || reveal->y > top + rect.height;
    const float nearest = reveal->y < top ? reveal->y : reveal->bottom() - rect.height;
    ImGui::SetScrollY(std::max(far ? reveal->centre().y - (rect.height / 2) : nearest, 0.0F) * scale_);
    redraw_in(0);
  }
  return {rect.x, rect.y - top};
}

void Canvas::end_scroll() { ImGui::EndChild(); }

void Canvas::end_overlay() { ImGui::End(); }

bool Canvas::begin_overlay(Rect rect) {
  ImGui::SetNextWindowFocus();
  begin_layer("overlay", 0);
  for (const float spread : {2.0F, 4.0F, 7.0F, 11.0F}) {
    Colour shadow = theme().text;
    shadow.alpha = 9;
    paint(Box{rect.inset(-spread, -spread), shadow, {}, 8 + spread}, {0, 3});
  }
  paint(Box{rect, theme().panel, {theme().outline}, 8});
  const ImVec2 mouse = ImGui::GetIO().MousePos;
  return ImGui::IsMouseClicked(ImGuiMouseButton_Left) && !rect.contains({mouse.x / scale_, mouse.y / scale_});
}

void Canvas::redraw_in(double seconds) { next_frame_ = std::min(next_frame_.value_or(seconds), seconds); }

}  // namespace warpwalk
