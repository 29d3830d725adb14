// Drawings as pixels, by Cairo, with the fonts that they were laid out in.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "visualizer/diagrams/fonts.hpp"

namespace warpwalk::exports {

struct Image {
  int width = 0;
  int height = 0;
  std::vector<std::uint32_t> pixels;  // By row. The low 24 bits are red, green and blue.
};

class Rasteriser {
 public:
  explicit Rasteriser(const diagrams::Fonts& fonts);

  // Scales the drawing to `pixels`.
  [[nodiscard]] Image paint(const diagrams::Drawing& drawing, diagrams::Size pixels) const;

  // `layout` is the size of the drawing that the image shows.
  void paint_over(Image& image, diagrams::Size layout, std::span<const diagrams::Shape> shapes) const;

 private:
  struct Typeface;
  class Painter;

  const diagrams::Fonts& fonts_;
  std::array<std::shared_ptr<const Typeface>, 3> typefaces_;  // By Face.
};

std::string png_file(Image image);

}  // namespace warpwalk::exports
