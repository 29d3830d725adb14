#include "visualizer/export/shape_pool.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "visualizer/diagrams/overlays.hpp"
#include "visualizer/diagrams/svg.hpp"

namespace warpwalk::exports {
namespace {

struct FieldBytes {
  std::string& bytes;

  template <typename... Fields>
  void add(const Fields&... fields) const {
    (append(fields), ...);
  }
  template <typename Field>
  void append(const Field& field) const {
    bytes.append(reinterpret_cast<const char*>(&field), sizeof field);
  }
  // Its padding holds anything.
  void append(const diagrams::Stroke& stroke) const { add(stroke.colour, stroke.width, stroke.dash); }

  void operator()(const diagrams::Box& box) const { add(box.rect, box.fill, box.radius, box.outline); }
  void operator()(const diagrams::Line& line) const { add(line.from, line.to, line.stroke); }
  void operator()(const diagrams::Curve& curve) const {
    add(curve.from, curve.from_control, curve.to_control, curve.to, curve.stroke);
  }
  void operator()(const diagrams::Circle& circle) const {
    add(circle.centre, circle.radius, circle.fill, circle.outline);
  }
  void operator()(const diagrams::Triangle& triangle) const {
    add(triangle.a, triangle.b, triangle.c, triangle.fill);
  }
  void operator()(const diagrams::Text& text) const {
    add(text.at, text.font.face, text.font.size, text.colour, text.align, text.text.size());
    bytes += text.text;
  }
};

std::string motion_element(const diagrams::ValueMotion& motion, const diagrams::Style& style) {
  const diagrams::Curve& path = motion.path;
  const auto offset = [&](diagrams::Point point) {
    return fmt::format("{:.1f} {:.1f}", point.x - path.from.x, point.y - path.from.y);
  };
  std::string group = fmt::format(R"html(<g class="motion" style="offset-path:path('M0 0C{} {} {}')">)html",
                                  offset(path.from_control), offset(path.to_control), offset(path.to));
  for (const diagrams::Shape& shape : moving_values({.motions = {motion}}, style, 0))
    group += diagrams::svg_element(shape, style.fonts);
  return group + "</g>";
}

std::string_view cut_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find(' '));
  text.remove_prefix(std::min(word.size() + 1, text.size()));
  return word;
}

std::string ranges_text(const std::vector<std::size_t>& numbers) {
  std::string list;
  for (std::size_t k = 0; k < numbers.size(); ++k) {
    const std::size_t first = numbers[k];
    while (k + 1 < numbers.size() && numbers[k + 1] == numbers[k] + 1) ++k;
    list += fmt::format("{}{}", list.empty() ? "" : " ", first);
    if (numbers[k] != first) list += fmt::format("-{}", numbers[k]);
  }
  return list;
}

}  // namespace

std::size_t ShapePool::TextNumbers::number(const std::string& text) {
  const auto [entry, fresh] = numbers_.try_emplace(text, numbers_.size());
  if (fresh) lines_.append(text).push_back('\n');
  return entry->second;
}

std::size_t ShapePool::element_number(std::string element) {
  for (std::size_t at = 0; (at = element.find('\n', at)) != std::string::npos;)
    element.replace(at, 1, "&#10;");
  std::string numbers;
  for (std::string_view rest = element; !rest.empty();) {
    const std::string word(cut_word(rest));
    std::array<char, 16> digits{};
    if (!numbers.empty()) numbers += ' ';
    numbers.append(digits.data(), std::to_chars(digits.begin(), digits.end(), words_.number(word), 36).ptr);
  }
  return shapes_.number(numbers);
}

std::size_t ShapePool::shape_number(const diagrams::Shape& shape) {
  std::string fields(1, static_cast<char>(shape.index()));
  std::visit(FieldBytes{fields}, shape);
  const auto [entry, fresh] = known_.try_emplace(std::move(fields));
  if (fresh) entry->second = element_number(diagrams::svg_element(shape, style_.fonts));
  return entry->second;
}

std::string ShapePool::add(const diagrams::Drawing& drawing) {
  std::vector<std::size_t> numbers{element_number(diagrams::svg_opening(drawing.size, drawing.size))};
  numbers.reserve(1 + drawing.shapes.size() + drawing.motions.size());
  for (const diagrams::Shape& shape : drawing.shapes) numbers.push_back(shape_number(shape));
  for (const diagrams::ValueMotion& motion : drawing.motions)
    numbers.push_back(element_number(motion_element(motion, style_)));
  return ranges_text(numbers);
}

}  // namespace warpwalk::exports
