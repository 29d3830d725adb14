#include "visualizer/export/raster.hpp"

#include <cairo-ft.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/base/error.hpp"
#include "kernels/base/utf8.hpp"

namespace warpwalk::exports {
namespace {

constexpr double quarter_turn = std::numbers::pi / 2;

using Surface = std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)>;

Surface surface_of(Image& image) {
  auto* bytes = reinterpret_cast<unsigned char*>(image.pixels.data());
  return {cairo_image_surface_create_for_data(bytes, CAIRO_FORMAT_RGB24, image.width, image.height,
                                              image.width * 4),
          cairo_surface_destroy};
}

// Cairo's caches may keep a face after we let go of it, so Cairo owns this.
struct FontFile {
  std::vector<std::uint8_t> bytes;
  FT_Library library = nullptr;
  FT_Face face = nullptr;

  explicit FontFile(std::span<const std::uint8_t> file) : bytes(file.begin(), file.end()) {
    require(FT_Init_FreeType(&library) == 0 &&
                FT_New_Memory_Face(library, bytes.data(), std::ssize(bytes), 0, &face) == 0,
            "FreeType refuses a font that the layout took");
  }
  FontFile(const FontFile&) = delete;
  FontFile& operator=(const FontFile&) = delete;
  ~FontFile() { FT_Done_FreeType(library); }
};

}  // namespace

struct Rasteriser::Typeface {
  FT_Face outlines = nullptr;
  std::unique_ptr<cairo_font_face_t, decltype(&cairo_font_face_destroy)> face{nullptr,
                                                                              cairo_font_face_destroy};

  explicit Typeface(std::span<const std::uint8_t> bytes) {
    static constexpr cairo_user_data_key_t key{};
    auto file = std::make_unique<FontFile>(bytes);
    outlines = file->face;
    face.reset(cairo_ft_font_face_create_for_ft_face(outlines, FT_LOAD_NO_HINTING));
    cairo_font_face_set_user_data(face.get(), &key, file.release(), [](void* owned) {
      std::default_delete<FontFile>()(static_cast<FontFile*>(owned));
    });
  }

  // With the same stand-ins as the layout measures.
  [[nodiscard]] FT_UInt glyph(FT_ULong code) const {
    for (const FT_ULong choice : {code, FT_ULong{utf8::replacement}, FT_ULong{'?'}}) {
      if (const FT_UInt found = FT_Get_Char_Index(outlines, choice)) return found;
    }
    return 0;
  }
};

// Works in the drawing's units.
class Rasteriser::Painter {
 public:
  Painter(const Rasteriser& owner, cairo_t* cairo, double scale)
      : owner_(owner), cairo_(cairo), scale_(scale) {
    cairo_scale(cairo_, scale, scale);
    cairo_font_options_t* options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_set_font_options(cairo_, options);
    cairo_font_options_destroy(options);
  }

  void operator()(const diagrams::Box& box) const {
    if (box.rect.width <= 0 || box.rect.height <= 0) return;
    const auto trace = [&](double inset) {
      const double left = snapped(box.rect.x) + inset;
      const double top = snapped(box.rect.y) + inset;
      const double right = std::max(snapped(box.rect.right()) - inset, left + (0.5 / scale_));
      const double bottom = std::max(snapped(box.rect.bottom()) - inset, top + (0.5 / scale_));
      const double radius = std::clamp(box.radius - inset, 0.0, std::min(right - left, bottom - top) / 2);
      cairo_arc(cairo_, left + radius, top + radius, radius, 2 * quarter_turn, 3 * quarter_turn);
      cairo_arc(cairo_, right - radius, top + radius, radius, -quarter_turn, 0);
      cairo_arc(cairo_, right - radius, bottom - radius, radius, 0, quarter_turn);
      cairo_arc(cairo_, left + radius, bottom - radius, radius, quarter_turn, 2 * quarter_turn);
      cairo_close_path(cairo_);
    };
    trace(0);
    fill(box.fill);
    trace(box.outline.width / 2);
    stroke(box.outline);
  }

  void operator()(const diagrams::Line& line) const {
    // A level or upright line is sharp only if an edge of it lies between pixels.
    const double half = line.stroke.width / 2;
    const auto sharp = [&](float at, float other) { return at == other ? snapped(at - half) + half : at; };
    cairo_move_to(cairo_, sharp(line.from.x, line.to.x), sharp(line.from.y, line.to.y));
    cairo_line_to(cairo_, sharp(line.to.x, line.from.x), sharp(line.to.y, line.from.y));
    stroke(line.stroke);
  }

  void operator()(const diagrams::Curve& curve) const {
    cairo_move_to(cairo_, curve.from.x, curve.from.y);
    cairo_curve_to(cairo_, curve.from_control.x, curve.from_control.y, curve.to_control.x, curve.to_control.y,
                   curve.to.x, curve.to.y);
    stroke(curve.stroke);
  }

  void operator()(const diagrams::Circle& circle) const {
    const auto trace = [&] {
      cairo_arc(cairo_, circle.centre.x, circle.centre.y, circle.radius, 0, 4 * quarter_turn);
    };
    trace();
    fill(circle.fill);
    trace();
    stroke(circle.outline);
  }

  void operator()(const diagrams::Triangle& triangle) const {
    for (const diagrams::Point corner : {triangle.a, triangle.b, triangle.c})
      cairo_line_to(cairo_, corner.x, corner.y);
    fill(triangle.fill);
  }

  // Each glyph goes where the layout measured it.
  void operator()(const diagrams::Text& text) const {
    const diagrams::Fonts& fonts = owner_.fonts_;
    const Typeface& typeface = *owner_.typefaces_.at(static_cast<std::size_t>(text.font.face));
    const double baseline = snapped(text.at.y + (fonts.capital_height(text.font) / 2));
    double x = fonts.bounds(text).x;
    std::vector<cairo_glyph_t> glyphs;
    for (std::string_view rest = text.text; !rest.empty();) {
      const std::string_view character = utf8::character_at(rest, 0);
      glyphs.push_back({typeface.glyph(utf8::code_of(character).value_or(utf8::replacement)), x, baseline});
      x += fonts.width(character, text.font);
      rest.remove_prefix(character.size());
    }
    const double ascent = fonts.ascent(text.font);
    if (ascent <= 0) return;
    cairo_set_font_face(cairo_, typeface.face.get());
    cairo_set_font_size(cairo_, ascent * typeface.outlines->units_per_EM / typeface.outlines->ascender);
    take(text.colour);
    cairo_show_glyphs(cairo_, glyphs.data(), static_cast<int>(glyphs.size()));
  }

 private:
  [[nodiscard]] double snapped(double length) const { return std::round(length * scale_) / scale_; }

  void take(diagrams::Colour colour) const {
    cairo_set_source_rgba(cairo_, colour.red / 255.0, colour.green / 255.0, colour.blue / 255.0,
                          colour.alpha / 255.0);
  }

  void fill(diagrams::Colour colour) const {
    take(colour);
    cairo_fill(cairo_);
  }

  void stroke(const diagrams::Stroke& look) const {
    const std::span<const float> lengths = dash_lengths(look.dash);
    const std::vector<double> dashes(lengths.begin(), lengths.end());
    take(look.colour);
    cairo_set_line_width(cairo_, look.width);
    cairo_set_dash(cairo_, dashes.data(), static_cast<int>(dashes.size()), 0);
    cairo_stroke(cairo_);
  }

  const Rasteriser& owner_;
  cairo_t* cairo_;
  double scale_;
};

Rasteriser::Rasteriser(const diagrams::Fonts& fonts) : fonts_(fonts) {
  for (std::size_t k = 0; k < typefaces_.size(); ++k)
    typefaces_.at(k) = std::make_shared<const Typeface>(fonts.file(static_cast<diagrams::Face>(k)));
}

Image Rasteriser::paint(const diagrams::Drawing& drawing, diagrams::Size pixels) const {
  Image image{static_cast<int>(pixels.width), static_cast<int>(pixels.height)};
  image.pixels.resize(static_cast<std::size_t>(image.width) * image.height);
  paint_over(image, drawing.size, drawing.shapes);
  return image;
}

void Rasteriser::paint_over(Image& image, diagrams::Size layout,
                            std::span<const diagrams::Shape> shapes) const {
  const Surface surface = surface_of(image);
  const std::unique_ptr<cairo_t, decltype(&cairo_destroy)> cairo(cairo_create(surface.get()), cairo_destroy);
  const Painter painter(*this, cairo.get(), static_cast<double>(image.width) / layout.width);
  for (const diagrams::Shape& shape : shapes) std::visit(painter, shape);
  cairo_surface_flush(surface.get());
  const cairo_status_t status = cairo_status(cairo.get());
  require(status == CAIRO_STATUS_SUCCESS, cairo_status_to_string(status));
}

std::string png_file(Image image) {
  std::string file;
  const auto append = [](void* to, const unsigned char* bytes, unsigned count) {
    static_cast<std::string*>(to)->append(bytes, bytes + count);
    return CAIRO_STATUS_SUCCESS;
  };
  const cairo_status_t status = cairo_surface_write_to_png_stream(surface_of(image).get(), append, &file);
  require(status == CAIRO_STATUS_SUCCESS, cairo_status_to_string(status));
  return file;
}

}  // namespace warpwalk::exports
