#include "visualizer/diagrams/svg.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "kernels/base/xml.hpp"

namespace warpwalk::diagrams {
namespace {

// To a hundredth, with no trailing zeros.
double rounded(double length) { return std::round(length * 100) / 100; }

std::string pair_text(Point point) { return fmt::format("{},{}", rounded(point.x), rounded(point.y)); }

std::string paint(const char* part, Colour colour) {
  if (colour.alpha == 0) return "";
  std::string text = fmt::format(R"( {}="{}")", part, css_colour(colour));
  if (colour.alpha != 255) text += fmt::format(R"( {}-opacity="{}")", part, rounded(colour.alpha / 255.0));
  return text;
}

std::string outline(const Stroke& stroke) {
  if (stroke.colour.alpha == 0) return "";
  std::string text = paint("stroke", stroke.colour);
  if (stroke.width != 1) text += fmt::format(R"( stroke-width="{}")", rounded(stroke.width));
  if (stroke.dash != Dash::solid)
    text += fmt::format(R"( stroke-dasharray="{}")", fmt::join(dash_lengths(stroke.dash), " "));
  return text;
}

struct ElementWriter {
  const Fonts& fonts;

  // The outline lies inside the box.
  std::string operator()(const Box& box) const {
    const float half = box.outline.colour.alpha == 0 ? 0 : box.outline.width / 2;
    const Rect rect = box.rect.inset(std::min(half, box.rect.width / 2), std::min(half, box.rect.height / 2));
    if (box.rect.width <= 0 || box.rect.height <= 0) return "";
    const float radius = std::min({box.radius - half, rect.width / 2, rect.height / 2});
    return fmt::format(R"(<rect x="{}" y="{}" width="{}" height="{}"{}{}{}/>)", rounded(rect.x),
                       rounded(rect.y), std::max(rounded(rect.width), 0.01),
                       std::max(rounded(rect.height), 0.01),
                       radius > 0 ? fmt::format(R"( rx="{}")", rounded(radius)) : "", paint("fill", box.fill),
                       outline(box.outline));
  }

  std::string operator()(const Line& line) const {
    return fmt::format(R"(<path d="M{}L{}"{}/>)", pair_text(line.from), pair_text(line.to),
                       outline(line.stroke));
  }

  std::string operator()(const Curve& curve) const {
    return fmt::format(R"(<path d="M{}C{} {} {}"{}/>)", pair_text(curve.from), pair_text(curve.from_control),
                       pair_text(curve.to_control), pair_text(curve.to), outline(curve.stroke));
  }

  std::string operator()(const Circle& circle) const {
    return fmt::format(R"(<circle cx="{}" cy="{}" r="{}"{}{}/>)", rounded(circle.centre.x),
                       rounded(circle.centre.y), rounded(circle.radius), paint("fill", circle.fill),
                       outline(circle.outline));
  }

  std::string operator()(const Triangle& triangle) const {
    return fmt::format(R"(<path d="M{}L{} {}Z"{}/>)", pair_text(triangle.a), pair_text(triangle.b),
                       pair_text(triangle.c), paint("fill", triangle.fill));
  }

  // A viewer that ignores textLength, as slide editors do, still anchors the text at the right place.
  std::string operator()(const Text& text) const {
    if (text.text.empty()) return "";
    std::string look;
    if (text.font.face == Face::bold) look = R"( font-weight="600")";
    if (text.font.face == Face::mono) look = R"( font-family="Source Code Pro,monospace")";
    if (text.align != Align::left)
      look += text.align == Align::centre ? R"( text-anchor="middle")" : R"( text-anchor="end")";
    if (text.text.find(' ') != std::string::npos) look += R"( xml:space="preserve")";
    return fmt::format(
        R"(<text x="{}" y="{}" font-size="{}" textLength="{}" lengthAdjust="spacingAndGlyphs"{}{}>{}</text>)",
        rounded(text.at.x), rounded(text.at.y + (fonts.capital_height(text.font) / 2)),
        rounded(text.font.size), rounded(fonts.width(text.text, text.font)), look, paint("fill", text.colour),
        xml_escaped(text.text));
  }
};

}  // namespace

std::string css_colour(Colour colour) {
  return fmt::format("#{:02x}{:02x}{:02x}", colour.red, colour.green, colour.blue);
}

std::string svg_element(const Shape& shape, const Fonts& fonts) {
  return std::visit(ElementWriter{fonts}, shape);
}

std::string svg_opening(Size layout, Size pixels) {
  return fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" viewBox="0 0 {} {}" )"
                     R"(fill="none" font-family="IBM Plex Sans,Helvetica,Arial,sans-serif">)",
                     pixels.width, pixels.height, rounded(layout.width), rounded(layout.height));
}

std::string svg_file(const Drawing& drawing, const Fonts& fonts, Size pixels, std::string_view title) {
  std::string text =
      fmt::format("{}\n<title>{}</title>\n", svg_opening(drawing.size, pixels), xml_escaped(title));
  for (const Shape& shape : drawing.shapes) {
    const std::string element = svg_element(shape, fonts);
    if (!element.empty()) text.append(element).push_back('\n');
  }
  return text + "</svg>\n";
}

}  // namespace warpwalk::diagrams
