#include "visualizer/diagrams/drawing.hpp"

#include <array>
#include <cmath>

namespace warpwalk::diagrams {

Colour mix(Colour from, Colour to, float amount) {
  const auto between = [amount](float a, float b) {
    return static_cast<std::uint8_t>(std::lround(std::lerp(a, b, amount)));
  };
  return {between(from.red, to.red), between(from.green, to.green), between(from.blue, to.blue),
          between(from.alpha, to.alpha)};
}

std::span<const float> dash_lengths(Dash dash) {
  // By Dash.
  static const std::array<std::vector<float>, 5> lengths{{{}, {6, 4}, {2, 3}, {9, 3, 2, 3}, {15, 5}}};
  return lengths.at(static_cast<std::size_t>(dash));
}

const Hit* Drawing::hit_at(Point point) const {
  const Hit* front = nullptr;
  for (const Hit& hit : hits) {
    if (hit.rect.contains(point)) front = &hit;
  }
  return front;
}

}  // namespace warpwalk::diagrams
