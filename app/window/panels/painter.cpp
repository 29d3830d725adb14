#include "app/window/panels/painter.hpp"

#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace warpwalk::panels {
namespace {

class ShapePainter {
 public:
  explicit ShapePainter(const PaintTarget& target) : target_(target), list_(*target.list) {}

  void operator()(const diagrams::Box& box) const {
    const ImVec2 low = snapped({box.rect.x, box.rect.y});
    const ImVec2 high = snapped({box.rect.right(), box.rect.bottom()});
    const float radius = box.radius * target_.scale;
    list_.AddRectFilled(low, high, imgui_colour(box.fill), radius);
    if (box.outline.colour.alpha == 0) return;
    const float half = thickness(box.outline) / 2;
    list_.PathRect({low.x + half, low.y + half}, {high.x - half, high.y - half},
                   std::max(radius - half, 0.0F));
    stroke_path(box.outline, true);
  }

  void operator()(const diagrams::Line& line) const {
    ImVec2 from = placed(line.from);
    ImVec2 to = placed(line.to);
    // A level or upright line is sharp only if its edges lie between pixels.
    const float half = thickness(line.stroke) / 2;
    if (from.x == to.x) from.x = to.x = std::round(from.x - half) + half;
    if (from.y == to.y) from.y = to.y = std::round(from.y - half) + half;
    list_.PathLineTo(from);
    list_.PathLineTo(to);
    stroke_path(line.stroke, false);
  }

  void operator()(const diagrams::Curve& curve) const {
    constexpr int segments = 28;
    list_.PathLineTo(placed(curve.from));
    list_.PathBezierCubicCurveTo(placed(curve.from_control), placed(curve.to_control), placed(curve.to),
                                 segments);
    stroke_path(curve.stroke, false);
  }

  void operator()(const diagrams::Circle& circle) const {
    constexpr int segments = 28;
    const ImVec2 centre = placed(circle.centre);
    const float radius = circle.radius * target_.scale;
    list_.AddCircleFilled(centre, radius, imgui_colour(circle.fill), segments);
    list_.AddCircle(centre, radius + 0.5F, imgui_colour(circle.outline.colour), segments,
                    thickness(circle.outline));
  }

  void operator()(const diagrams::Triangle& triangle) const {
    // ImGui smooths the edges of clockwise shapes only.
    const auto [a, b, c, fill] = triangle;
    const bool clockwise = (b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x);
    list_.AddTriangleFilled(placed(a), placed(clockwise ? b : c), placed(clockwise ? c : b),
                            imgui_colour(fill));
  }

  void operator()(const diagrams::Text& text) const {
    ImFont* typeface = target_.typefaces.at(static_cast<std::size_t>(text.font.face));
    const diagrams::Fonts& fonts = *target_.fonts;
    const float size = imgui_font_size(fonts, text.font, target_.scale);
    const float factor = size / fonts.line_height(text.font);
    ImVec2 at = placed(text.at);
    if (text.align != diagrams::Align::left) {
      at.x -= fonts.width(text.text, text.font) * factor * (text.align == diagrams::Align::centre ? 0.5F : 1);
    }
    const float baseline = std::round(at.y + (fonts.capital_height(text.font) * factor / 2));
    const float left = std::round(at.x);
    const int first_vertex = list_.VtxBuffer.Size;
    list_.AddText(typeface, size, {left, baseline - typeface->GetFontBaked(size)->Ascent},
                  imgui_colour(text.colour), text.text.c_str());
    // ImGui has whole sizes only. Code is laid out in columns, so its words must fill theirs. So must the
    // words between names in a sentence, or a gap would open before each name.
    const bool fills = text.font.face == diagrams::Face::mono || text.continues || text.text.ends_with(' ');
    if (!fills || text.align != diagrams::Align::left) return;
    for (int k = first_vertex; k < list_.VtxBuffer.Size; ++k) {
      float& x = list_.VtxBuffer[k].pos.x;
      x = left + ((x - left) * target_.scale / factor);
    }
  }

 private:
  [[nodiscard]] ImVec2 placed(diagrams::Point point) const {
    return {(target_.origin.x + point.x) * target_.scale, (target_.origin.y + point.y) * target_.scale};
  }

  [[nodiscard]] ImVec2 snapped(diagrams::Point point) const {
    const ImVec2 at = placed(point);
    return {std::round(at.x), std::round(at.y)};
  }

  [[nodiscard]] float thickness(const diagrams::Stroke& stroke) const {
    return std::max(std::floor(stroke.width * target_.scale * 2) / 2, 1.0F);
  }

  void stroke_path(const diagrams::Stroke& stroke, bool closed) const {
    const std::span<const float> pattern = dash_lengths(stroke.dash);
    if (pattern.empty()) {
      list_.PathStroke(imgui_colour(stroke.colour), closed ? ImDrawFlags_Closed : 0, thickness(stroke));
      return;
    }
    std::vector<ImVec2> path(list_._Path.begin(), list_._Path.end());
    if (closed) path.push_back(path.front());
    list_.PathClear();
    list_.PathLineTo(path.front());
    std::size_t part = 0;
    float left = pattern[0] * target_.scale;
    for (std::size_t k = 1; k < path.size(); ++k) {
      const ImVec2 from = path[k - 1];
      const ImVec2 to = path[k];
      const float length = std::hypot(to.x - from.x, to.y - from.y);
      float done = 0;
      while (length - done > left) {
        done += left;
        const ImVec2 at{std::lerp(from.x, to.x, done / length), std::lerp(from.y, to.y, done / length)};
        list_.PathLineToMergeDuplicate(at);
        if (part % 2 == 0) list_.PathStroke(imgui_colour(stroke.colour), 0, thickness(stroke));
        left = pattern[++part % pattern.size()] * target_.scale;
      }
      left -= length - done;
      if (part % 2 == 0) list_.PathLineToMergeDuplicate(to);
    }
    list_.PathStroke(imgui_colour(stroke.colour), 0, thickness(stroke));
  }

  const PaintTarget& target_;
  ImDrawList& list_;
};

}  // namespace

Typefaces load_typefaces(const diagrams::Fonts& fonts) {
  Typefaces typefaces{};
  for (std::size_t k = 0; k < typefaces.size(); ++k) {
    const std::span<const std::uint8_t> file = fonts.file(static_cast<diagrams::Face>(k));
    void* copy = ImGui::MemAlloc(file.size());  // ImGui frees it.
    std::ranges::copy(file, static_cast<std::uint8_t*>(copy));
    typefaces.at(k) = ImGui::GetIO().Fonts->AddFontFromMemoryTTF(copy, static_cast<int>(file.size()));
  }
  return typefaces;
}

void paint_shape(const PaintTarget& target, const diagrams::Shape& shape) {
  std::visit(ShapePainter(target), shape);
}

float imgui_font_size(const diagrams::Fonts& fonts, diagrams::Font font, float scale) {
  return std::max(std::floor((fonts.line_height(font) * scale) + 0.01F), 1.0F);
}

std::uint32_t imgui_colour(diagrams::Colour colour) {
  return IM_COL32(colour.red, colour.green, colour.blue, colour.alpha);
}

}  // namespace warpwalk::panels
