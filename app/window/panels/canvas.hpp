// Dear ImGui, in the units and shapes of a Drawing. Panels paint and take the mouse through it, so the
// display's scale is applied in one place.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/window/panels/painter.hpp"
#include "visualizer/diagrams/style.hpp"

namespace warpwalk::panels {

namespace font = diagrams::font;

using diagrams::Align;
using diagrams::Box;
using diagrams::Colour;
using diagrams::Drawing;
using diagrams::Face;
using diagrams::Font;
using diagrams::Hit;
using diagrams::Point;
using diagrams::Rect;

struct Pointer {
  Point at;
  bool hovering = false;
  bool holding = false;  // From a press in the region until its release, wherever the mouse goes.
  bool clicked = false;
  float wheel = 0;       // Notches away from the user.
  bool focused = false;  // By Tab. It then counts as hovered, and Enter as a click.
};

// Whether a region has a use of its own for the arrow keys, while Tab has chosen it.
enum class Arrows : std::uint8_t { left_alone, taken };

// What the last frame held, for a program that drives the window.
struct FrameContents {
  std::map<std::string, Rect> controls;  // In the window's pixels.
  std::vector<std::string> texts;
  std::vector<std::string> namesakes;  // Names that two controls bear.
  std::string focused;
  bool typing = false;
  std::uint64_t moving_values = 0;                  // Moving shapes painted in all frames so far.
  std::vector<std::pair<std::string, Rect>> spots;  // What can be clicked inside drawings, by its words.
};

// A part of a drawing that is painted at `origin`.
inline Rect placed(Rect rect, Point origin) {
  return {origin.x + rect.x, origin.y + rect.y, rect.width, rect.height};
}

class Canvas {
 public:
  // Needs a current ImGui context.
  explicit Canvas(const diagrams::Style& style);

  // Between ImGui::NewFrame and ImGui::Render. `scale` is how many of the window's pixels make a unit.
  void begin(float scale);
  void end();

  [[nodiscard]] const diagrams::Style& style() const { return style_; }
  [[nodiscard]] const diagrams::Theme& theme() const { return style_.theme; }
  [[nodiscard]] diagrams::Size size() const { return size_; }
  [[nodiscard]] Rect area() const { return {0, 0, size_.width, size_.height}; }
  [[nodiscard]] float text_width(std::string_view text, Font font = font::label) const {
    return style_.fonts.width(text, font);
  }
  [[nodiscard]] const FrameContents& contents() const { return contents_; }

  void paint(const diagrams::Shape& shape, Point origin = {});
  void paint(const Drawing& drawing, Point origin);

  // As add_label and add_paragraph.
  float label(Rect room, std::string_view text, Font font, Colour colour, Align align = Align::left);
  float paragraph(Rect room, std::string_view text, Font font, Colour colour, Align align = Align::left);

  // Regions must not overlap, and each needs a name of its own.
  Pointer region(const std::string& name, Rect rect, Arrows arrows = Arrows::left_alone);
  void name_place(const std::string& name, Rect rect);
  void name_spot(const std::string& words, Rect rect);
  void count_travellers(std::size_t count) { contents_.moving_values += count; }
  // Goes before the names that follow, so that a panel can be shown twice.
  void set_prefix(std::string prefix) { prefix_ = std::move(prefix); }

  // By the mouse, unless `at` says otherwise or a focused region asks.
  void tooltip(std::string text, std::optional<Point> at = std::nullopt);

  [[nodiscard]] bool has_focus() const { return !focused_.name.empty(); }
  [[nodiscard]] bool arrows_taken() const { return focused_.arrows == Arrows::taken; }
  void drop_focus() { focused_ = {}; }
  [[nodiscard]] static bool enter_pressed();
  [[nodiscard]] static bool anything_pressed();
  [[nodiscard]] bool pressed_outside(Rect rect) const;  // The mouse, in this frame.
  // The arrow key that was struck, as -1, 0 or 1 on each axis.
  Point arrow_stroke();

  // A number that can be typed over. Returns the new one once it is entered.
  std::optional<std::int64_t> number_field(const std::string& name, Rect rect,
                                           std::optional<std::int64_t> value);

  // Clips to `rect`, and returns the corner of the scrolled contents. `reveal` is a span of them to bring
  // into sight.
  Point begin_scroll(const char* name, Rect rect, float content_height,
                     std::optional<Rect> reveal = std::nullopt);
  static void end_scroll();
  void scroll_by(float distance);  // Between those two.

  // A layer over everything else. Returns whether there was a click outside `rect`.
  bool begin_overlay(Rect rect);
  static void end_overlay();

  // Asks for another frame within `seconds`, even if nothing happens.
  void redraw_in(double seconds) { next_frame_ = std::min(next_frame_.value_or(seconds), seconds); }
  [[nodiscard]] std::optional<double> next_frame() const { return next_frame_; }

 private:
  struct Stop {
    std::string name;
    Arrows arrows = Arrows::left_alone;
  };

  [[nodiscard]] Rect in_pixels(Rect rect) const;
  void move_focus();
  bool add_stop(const std::string& name, Rect rect, Arrows arrows);
  void paint_tooltip();

  const diagrams::Style& style_;
  Typefaces typefaces_;
  float scale_ = 1;
  diagrams::Size size_;
  std::string prefix_;
  std::vector<Stop> stops_;  // In the order of Tab.
  Stop focused_;
  bool focus_moved_ = false;
  int typing_frames_ = 0;  // ImGui takes a few frames to hand the keyboard to a field.
  std::optional<Rect> focus_ring_;
  std::optional<Point> anchor_;  // Under the latest region, if it is focused.
  std::string tooltip_;
  std::optional<Point> tooltip_at_;
  std::optional<double> next_frame_;
  FrameContents contents_;
};

constexpr float scrollbar_width = 10;

// A larger window shows the same layout larger, so that a projector's resolution does not shrink the text.
// `density` is how many of the window's pixels the desktop takes for one.
float display_scale(diagrams::Size window, float density);

}  // namespace warpwalk::panels
