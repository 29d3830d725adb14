// Many drawings as SVG, in little room. Neighbouring steps share most of their shapes, and shapes most of
// their words, so each is written once and named by number. page.js unpacks them.
#pragma once

#include <string>
#include <unordered_map>

#include "visualizer/diagrams/style.hpp"

namespace warpwalk::exports {

class ShapePool {
 public:
  explicit ShapePool(diagrams::Style style) : style_(std::move(style)) {}

  // Gives the picture as its shapes' numbers: "0-41 57 43-60".
  std::string add(const diagrams::Drawing& drawing);

  // One a line.
  [[nodiscard]] const std::string& words() const { return words_.lines(); }
  // One a line, as its words' numbers in base 36.
  [[nodiscard]] const std::string& shapes() const { return shapes_.lines(); }

 private:
  // Numbers texts in the order of their first use.
  class TextNumbers {
   public:
    std::size_t number(const std::string& text);

    [[nodiscard]] const std::string& lines() const { return lines_; }

   private:
    std::unordered_map<std::string, std::size_t> numbers_;
    std::string lines_;
  };

  std::size_t element_number(std::string element);
  std::size_t shape_number(const diagrams::Shape& shape);

  diagrams::Style style_;
  TextNumbers words_;
  TextNumbers shapes_;
  std::unordered_map<std::string, std::size_t> known_;  // By their fields, which saves writing them again.
};

}  // namespace warpwalk::exports
