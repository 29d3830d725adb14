#include "app/window/panels/text_input.hpp"

#include <imgui.h>
#include <imgui_internal.h>

#include <array>
#include <cmath>
#include <utility>

namespace warpwalk::panels {
namespace {

constexpr std::array<std::pair<ImGuiKey, editor::EditKey>, 14> named_keys{{
    {ImGuiKey_LeftArrow, editor::EditKey::left},
    {ImGuiKey_RightArrow, editor::EditKey::right},
    {ImGuiKey_UpArrow, editor::EditKey::up},
    {ImGuiKey_DownArrow, editor::EditKey::down},
    {ImGuiKey_PageUp, editor::EditKey::page_up},
    {ImGuiKey_PageDown, editor::EditKey::page_down},
    {ImGuiKey_Home, editor::EditKey::home},
    {ImGuiKey_End, editor::EditKey::end},
    {ImGuiKey_Backspace, editor::EditKey::backspace},
    {ImGuiKey_Delete, editor::EditKey::erase},
    {ImGuiKey_Enter, editor::EditKey::enter},
    {ImGuiKey_KeypadEnter, editor::EditKey::enter},
    {ImGuiKey_Tab, editor::EditKey::tab},
    {ImGuiKey_Escape, editor::EditKey::escape},
}};

std::optional<editor::Keystroke> stroke_of(ImGuiKey key, bool ctrl, bool shift) {
  for (const auto& [theirs, ours] : named_keys) {
    if (theirs == key) return editor::Keystroke{ours, "", ctrl, shift};
  }
  if (!ctrl || key < ImGuiKey_A || key > ImGuiKey_Z) return std::nullopt;
  if (key == ImGuiKey_V) return editor::Keystroke{editor::EditKey::paste};
  return editor::Keystroke{editor::EditKey::letter,
                           std::string(1, static_cast<char>('a' + (key - ImGuiKey_A))), ctrl, shift};
}

// Holding Ctrl+Enter must not run again and again, nor Ctrl+E flicker.
bool repeats(const editor::Keystroke& stroke) {
  if (stroke.key == editor::EditKey::letter) return stroke.is_ctrl('z') || stroke.is_ctrl('y');
  return stroke.key != editor::EditKey::escape && (stroke.key != editor::EditKey::enter || !stroke.ctrl);
}

bool was_down_at_start(ImGuiKey modifier, bool is_down_now) {
  for (const ImGuiInputEvent& event : ImGui::GetCurrentContext()->InputEventsTrail) {
    if (event.Type == ImGuiInputEventType_Key && event.Key.Key == modifier) return !event.Key.Down;
  }
  return is_down_now;
}

}  // namespace

// ImGui's own view of a frame has neither the order of its keys nor the modifiers that each had.
std::vector<editor::Keystroke> read_keystrokes(Canvas& canvas) {
  const ImGuiIO& io = ImGui::GetIO();
  std::vector<editor::Keystroke> strokes;
  bool ctrl = was_down_at_start(ImGuiMod_Ctrl, io.KeyCtrl);
  bool shift = was_down_at_start(ImGuiMod_Shift, io.KeyShift);
  for (const ImGuiInputEvent& event : ImGui::GetCurrentContext()->InputEventsTrail) {
    if (event.Type == ImGuiInputEventType_Text && event.Text.Char >= ' ' && event.Text.Char != 0x7f) {
      std::array<char, 5> bytes{};
      ImTextCharToUtf8(bytes.data(), event.Text.Char);
      strokes.push_back({editor::EditKey::text, bytes.data()});
    }
    if (event.Type != ImGuiInputEventType_Key) continue;
    if (event.Key.Key == ImGuiMod_Ctrl) ctrl = event.Key.Down;
    if (event.Key.Key == ImGuiMod_Shift) shift = event.Key.Down;
    if (const auto stroke = stroke_of(event.Key.Key, ctrl, shift); stroke && event.Key.Down)
      strokes.push_back(*stroke);
  }
  for (int number = ImGuiKey_Tab; number <= ImGuiKey_KeypadEnter; ++number) {
    const auto key = static_cast<ImGuiKey>(number);
    const auto stroke = ImGui::IsKeyDown(key) ? stroke_of(key, ctrl, shift) : std::nullopt;
    if (!stroke || !repeats(*stroke)) continue;
    canvas.redraw_in(io.KeyRepeatRate);
    if (ImGui::IsKeyPressed(key) && !ImGui::IsKeyPressed(key, false)) strokes.push_back(*stroke);
  }
  for (editor::Keystroke& stroke : strokes) {
    const char* clipboard = stroke.key == editor::EditKey::paste ? ImGui::GetClipboardText() : nullptr;
    if (clipboard != nullptr) stroke.text = clipboard;
  }
  return strokes;
}

void copy_to_clipboard(const std::string& text) {
  if (!text.empty()) ImGui::SetClipboardText(text.c_str());
}

void TextArea::press(editing::TextBuffer& buffer, Point at) {
  thumb_.reset();
  for (const editor::TextAxis axis : {editor::TextAxis::down, editor::TextAxis::across}) {
    if (view_.scroll_track(axis).value_or(Rect{}).contains(at)) thumb_ = axis;
  }
  const int clicks = ImGui::GetMouseClickedCount(ImGuiMouseButton_Left);
  selecting_ = !thumb_ && clicks < 2;
  if (thumb_) return;
  const std::size_t position = view_.position_at(buffer, at);
  buffer.move_to(position, ImGui::GetIO().KeyShift);
  if (clicks == 2) buffer.select_word(position);
  if (clicks > 2) buffer.select_line(buffer.line_of(position));
}

void TextArea::turn_wheel() {
  const ImGuiIO& io = ImGui::GetIO();
  wheel_.x -= 6 * (io.KeyShift ? io.MouseWheel : io.MouseWheelH);
  wheel_.y -= io.KeyShift ? 0 : 3 * io.MouseWheel;
  Point whole;
  wheel_ = {std::modf(wheel_.x, &whole.x), std::modf(wheel_.y, &whole.y)};
  view_.scroll(editor::TextAxis::across, std::lround(whole.x));
  view_.scroll(editor::TextAxis::down, std::lround(whole.y));
}

bool TextArea::show(Canvas& canvas, const std::string& name, Rect rect, editing::TextBuffer& buffer,
                    bool focused, const std::vector<editing::LineNote>& notes) {
  view_.update(canvas.style(), rect.size(), buffer, notes);
  const Pointer pointer = canvas.region(name, rect);
  const Point at{pointer.at.x - rect.x, pointer.at.y - rect.y};
  const bool pressed = pointer.holding && !held_;
  held_ = pointer.holding && ImGui::IsMouseDown(ImGuiMouseButton_Left);
  if (pressed) press(buffer, at);
  if (pointer.holding && thumb_) view_.drag_thumb(*thumb_, at);
  if (pointer.holding && selecting_ && !pressed) {
    buffer.move_to(view_.position_at(buffer, at), true);
    if (!rect.contains(pointer.at)) {
      follow_cursor();
      canvas.redraw_in(0.05);
    }
  }
  if (pointer.hovering) {
    ImGui::SetMouseCursor(ImGuiMouseCursor_TextInput);
    turn_wheel();
  }
  if (std::exchange(follows_cursor_, false)) view_.reveal_cursor(buffer);
  canvas.paint(view_.draw(canvas.style(), buffer, focused), {rect.x, rect.y});
  return pressed;
}

bool TextArea::show_field(Canvas& canvas, const std::string& name, Rect rect, editing::TextBuffer& buffer,
                          bool focused, bool wrong) {
  const diagrams::Theme& theme = canvas.theme();
  diagrams::Stroke outline = focused ? diagrams::Stroke{theme.accent, 1.5F} : diagrams::Stroke{theme.outline};
  if (wrong) outline.colour = theme.error;
  canvas.paint(Box{rect, theme.panel, outline, 5});
  return show(canvas, name, rect, buffer, focused);
}

}  // namespace warpwalk::panels
