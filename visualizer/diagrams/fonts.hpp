// The one source of text sizes. Layouts measure here, and painters load the same files.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/base/files.hpp"
#include "visualizer/diagrams/drawing.hpp"

namespace warpwalk::diagrams {

class Fonts {
 public:
  // Reads the font files. Throws InputError if one is missing or damaged.
  explicit Fonts(const Files& files);

  [[nodiscard]] float width(std::string_view text, Font font) const;

  // From the highest ascender to the lowest descender, in whole pixels. Glyphs are scaled to this height,
  // which keeps them sharp.
  [[nodiscard]] float line_height(Font font) const;
  [[nodiscard]] float ascent(Font font) const;
  [[nodiscard]] float capital_height(Font font) const;

  // What the letters cover.
  [[nodiscard]] Rect bounds(const Text& text) const;

  // The text, cut short with an ellipsis if it is wider than `room`. Empty if even that does not fit.
  [[nodiscard]] std::string elide(std::string_view text, Font font, float room) const;

  // Breaks at newlines and spaces, and within a word that is wider than `room`.
  [[nodiscard]] std::vector<std::string> wrap(std::string_view text, Font font, float room) const;

  [[nodiscard]] std::span<const std::uint8_t> file(Face face) const;

 private:
  struct Typeface;

  [[nodiscard]] const Typeface& typeface(Face face) const;
  [[nodiscard]] float scale(Font font) const;
  [[nodiscard]] std::size_t bytes_that_fit(std::string_view text, Font font, float room) const;

  std::vector<std::shared_ptr<const Typeface>> typefaces_;
};

}  // namespace warpwalk::diagrams
