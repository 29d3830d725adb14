#include "visualizer/diagrams/drawing.hpp"

#include <array>
#include <cmath>

namespace warpwalk {

Colour mix(Colour from, Colour to, float amount) {
  const auto between = [amount](float a, float b) {
    return static_cast<std::uint8_t>(std::lround(std::lerp(a, b, amount)));
  };
  return {between(from.red, to.red), between(from.green, to.green), between(from.blue, to.blue),
          between(from.alpha, to.alpha)};
}

std::span<const float> dash_lengths(Dash dash) {
  static constexpr std::array<float, 2> dashed{6, 4};
  static constexpr std::array<float, 2> dotted{2, 3};
  static constexpr std::array<float, 4> dash_dot{9, 3, 2, 3};
  static constexpr std::array<float, 2> long_dash{15, 5};
  switch (dash) {
    case Dash::dashed: return dashed;
    case Dash::dotted: return dotted;
    case Dash::dash_dot: return dash_dot;
    case Dash::long_dash: return long_dash;
    case Dash::solid: break;
  }
  return {};
}

const Hit* Drawing::hit_at(Point point) const {
  const Hit* front = nullptr;
  for (const Hit& hit : hits) {
    if (hit.rect.contains(point)) front = &hit;
  }
  return front;
}

}  // namespace warpwalk
