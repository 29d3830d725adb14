// Drawings as pixels, by Cairo, with the fonts that they were laid out in.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "visualizer/diagrams/fonts.hpp"

namespace warpwalk {

struct Image {
  int width = 0;
  int height = 0;
  std::vector<std::uint32_t> pixels;  // By row. The low 24 bits are red, green and blue.
};

class Rasteriser {
 public:
  explicit Rasteriser(const Fonts& fonts);

  // Scales the drawing to `pixels`.
  [[nodiscard]] Image paint(const Drawing& drawing, Size pixels) const;

  // `layout` is the size of the drawing that the image shows.
  void paint_over(Image& image, Size layout, std::span<const Shape> shapes) const;

 private:
  struct Typeface;
  class Painter;

  const Fonts& fonts_;
  std::array<std::shared_ptr<const Typeface>, 3> typefaces_;  // By Face.
};

std::string png_file(Image image);

}  // namespace warpwalk
