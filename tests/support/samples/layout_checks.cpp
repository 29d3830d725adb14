#include "tests/support/samples/layout_checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/system/disk.hpp"

namespace warpwalk::tests {
namespace {

diagrams::Rect around(std::initializer_list<diagrams::Point> points) {
  const auto [left, right] = std::ranges::minmax(points, {}, &diagrams::Point::x);
  const auto [top, bottom] = std::ranges::minmax(points, {}, &diagrams::Point::y);
  return {left.x, top.y, right.x - left.x, bottom.y - top.y};
}

diagrams::Rect bounds_of(const diagrams::Box& box) { return box.rect; }
diagrams::Rect bounds_of(const diagrams::Line& line) { return around({line.from, line.to}); }
diagrams::Rect bounds_of(const diagrams::Curve& curve) { return around({curve.from, curve.to}); }
diagrams::Rect bounds_of(const diagrams::Triangle& triangle) {
  return around({triangle.a, triangle.b, triangle.c});
}
diagrams::Rect bounds_of(const diagrams::Text& text) { return test_style().fonts.bounds(text); }
diagrams::Rect bounds_of(const diagrams::Circle& circle) {
  return diagrams::Rect{circle.centre.x, circle.centre.y, 0, 0}.inset(-circle.radius, -circle.radius);
}

bool lies_within(const diagrams::Rect& rect, diagrams::Size frame) {
  constexpr float slack = 0.51F;
  return rect.width >= 0 && rect.height >= 0 && rect.x >= -slack && rect.y >= -slack &&
         rect.right() <= frame.width + slack && rect.bottom() <= frame.height + slack;
}

std::string describe(const diagrams::Rect& rect) {
  return fmt::format("({:.0f}, {:.0f}) {:.0f}x{:.0f}", rect.x, rect.y, rect.width, rect.height);
}

}  // namespace

const diagrams::Style& test_style() {
  static const diagrams::Style style{diagrams::Fonts(system::disk())};
  return style;
}

std::vector<std::string> layout_faults(const diagrams::Drawing& drawing) {
  std::vector<std::string> faults;
  std::vector<std::pair<diagrams::Rect, const diagrams::Text*>> earlier;
  for (const diagrams::Shape& shape : drawing.shapes) {
    const diagrams::Rect rect = std::visit([](const auto& each) { return bounds_of(each); }, shape);
    const auto* text = std::get_if<diagrams::Text>(&shape);
    const auto* box = std::get_if<diagrams::Box>(&shape);
    const std::string name = text != nullptr ? fmt::format("\"{}\"", text->text) : "a shape";
    if (!lies_within(rect, drawing.size)) {
      faults.push_back(fmt::format("{} at {} leaves the frame", name, describe(rect)));
    }
    if (text == nullptr && (box == nullptr || box->fill.alpha != 255)) continue;
    for (const auto& [covered, other] : earlier) {
      if (covered.inset(0.5F, 0.5F).overlaps(rect)) {
        faults.push_back(fmt::format("{} at {} overlaps \"{}\"", name, describe(rect), other->text));
      }
    }
    if (text != nullptr && !text->text.empty()) earlier.emplace_back(rect, text);
  }
  for (const diagrams::Hit& hit : drawing.hits) {
    if (!lies_within(hit.rect, drawing.size)) {
      faults.push_back(fmt::format("a hit region at {} leaves the frame", describe(hit.rect)));
    }
  }
  return faults;
}

std::vector<std::string> texts_of(const diagrams::Drawing& drawing) {
  std::vector<std::string> texts;
  for (const diagrams::Shape& shape : drawing.shapes) {
    if (const auto* text = std::get_if<diagrams::Text>(&shape))
      (text->continues ? texts.back() : texts.emplace_back()) += text->text;
  }
  return texts;
}

std::vector<std::string> tooltips_of(const diagrams::Drawing& drawing) {
  std::vector<std::string> tooltips;
  for (const diagrams::Hit& hit : drawing.hits) {
    if (!hit.tooltip.empty()) tooltips.push_back(hit.tooltip);
  }
  return tooltips;
}

}  // namespace warpwalk::tests
