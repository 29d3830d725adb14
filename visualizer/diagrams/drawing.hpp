// A picture as a plain list of shapes, with the regions that answer the mouse. Views lay one out; whatever
// shows it only paints it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "visualizer/diagrams/geometry.hpp"
#include "visualizer/findings/finding.hpp"
#include "visualizer/replay/replay.hpp"

namespace warpwalk::diagrams {

// The default is transparent, and paints nothing.
struct Colour {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;
  std::uint8_t alpha = 0;

  bool operator==(const Colour&) const = default;
};

constexpr Colour rgb(std::uint32_t hex) {
  return {static_cast<std::uint8_t>(hex >> 16), static_cast<std::uint8_t>(hex >> 8),
          static_cast<std::uint8_t>(hex), 255};
}

// `from` at 0, `to` at 1.
Colour mix(Colour from, Colour to, float amount);

enum class Dash : std::uint8_t { solid, dashed, dotted, dash_dot, long_dash };

// Lengths that are drawn and skipped in turn. Empty for a solid line.
std::span<const float> dash_lengths(Dash dash);

struct Stroke {
  Colour colour;
  float width = 1;
  Dash dash = Dash::solid;
};

enum class Face : std::uint8_t { regular, bold, mono };

struct Font {
  Face face = Face::regular;
  float size = 16;  // The em.
};

enum class Align : std::uint8_t { left, centre, right };

struct Box {
  Rect rect;
  Colour fill;
  Stroke outline;
  float radius = 0;
};

struct Line {
  Point from;
  Point to;
  Stroke stroke;
};

// A cubic Bezier curve.
struct Curve {
  Point from;
  Point from_control;
  Point to_control;
  Point to;
  Stroke stroke;
};

struct Circle {
  Point centre;
  float radius = 0;
  Colour fill;
  Stroke outline;
};

struct Triangle {
  Point a;
  Point b;
  Point c;
  Colour fill;
};

// One line of UTF-8. `at.x` is its left end, middle or right end; `at.y` is the middle of a capital letter.
struct Text {
  Point at;
  std::string text;
  Font font;
  Colour colour;
  Align align = Align::left;
  bool continues = false;  // It goes on from the Text before it, in another font.
};

using Shape = std::variant<Box, Line, Curve, Circle, Triangle, Text>;

// Asks for another page of something too large to show at once. See Selection::pages.
struct PageTurn {
  std::string key;
  std::uint64_t page = 0;
};

// The part of a long row of things that is in sight, in things.
struct Extent {
  double first = 0;
  double count = 0;

  bool operator==(const Extent&) const = default;
};

// Where the wheel zooms and a drag pans, from left to right. See Selection::zooms.
struct ZoomArea {
  Rect rect;
  std::string key;
  Extent shown;
  double total = 0;
  double least_count = 1;
  std::optional<std::uint64_t> focus;  // The thing that is selected, or else in use.
};

// A value that moves along a path as the step is played. With no text it is a dot.
struct ValueMotion {
  Curve path;
  std::string value;
};

// What a region stands for. A click selects that, or turns the page.
struct Hit {
  Rect rect;
  std::string tooltip;  // May have several lines.
  std::optional<std::uint64_t> block;
  std::optional<std::uint32_t> thread;
  std::optional<PageTurn> turn;
  std::optional<replay::CellRef> cell;  // A folded region gives all its bytes.
  std::optional<Place> line;
  std::optional<std::uint32_t> step;  // A click goes there. For a cell, when it held the value shown.
  std::optional<std::uint32_t> call;  // As Selection::call.
  std::optional<findings::FindingKind> finding;  // Of a mark, which has its step and one of its lines.
};

struct Drawing {
  Size size;
  std::vector<Shape> shapes;  // Back to front.
  std::vector<Hit> hits;      // Back to front.
  std::vector<ZoomArea> zoom_areas;
  std::vector<ValueMotion> motions;

  void add(Shape shape) { shapes.push_back(std::move(shape)); }

  // The front one, or null.
  [[nodiscard]] const Hit* hit_at(Point point) const;
};

}  // namespace warpwalk::diagrams
