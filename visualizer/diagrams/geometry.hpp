// Points and rectangles, in pixels before any display scale. y grows downwards.
#pragma once

#include <algorithm>

namespace warpwalk::diagrams {

struct Point {
  float x = 0;
  float y = 0;

  bool operator==(const Point&) const = default;
};

struct Size {
  float width = 0;
  float height = 0;

  bool operator==(const Size&) const = default;
};

struct Rect {
  float x = 0;
  float y = 0;
  float width = 0;
  float height = 0;

  [[nodiscard]] float right() const { return x + width; }
  [[nodiscard]] float bottom() const { return y + height; }
  [[nodiscard]] Size size() const { return {width, height}; }
  [[nodiscard]] Point centre() const { return {x + (width / 2), y + (height / 2)}; }
  [[nodiscard]] Point bottom_centre() const { return {centre().x, bottom()}; }

  // Negative amounts grow it.
  [[nodiscard]] Rect inset(float dx, float dy) const {
    return {x + dx, y + dy, width - (2 * dx), height - (2 * dy)};
  }

  [[nodiscard]] bool contains(Point point) const {
    return point.x >= x && point.x < right() && point.y >= y && point.y < bottom();
  }

  [[nodiscard]] bool overlaps(const Rect& other) const {
    return x < other.right() && other.x < right() && y < other.bottom() && other.y < bottom();
  }

  // Each takes a strip off one side and returns it.
  Rect cut_top(float amount) {
    y += amount;
    height -= amount;
    return {x, y - amount, width, amount};
  }
  Rect cut_bottom(float amount) {
    height -= amount;
    return {x, bottom(), width, amount};
  }
  Rect cut_left(float amount) {
    x += amount;
    width -= amount;
    return {x - amount, y, amount, height};
  }
  Rect cut_right(float amount) {
    width -= amount;
    return {right(), y, amount, height};
  }

  bool operator==(const Rect&) const = default;
};

// The greatest by which `size` can be multiplied and still fit in `room`.
constexpr float scale_to_fit(Size size, Size room) {
  return std::min(room.width / size.width, room.height / size.height);
}

}  // namespace warpwalk::diagrams
