// Many drawings as SVG, in little room. Neighbouring steps share most of their shapes, and shapes most of
// their words, so each is written once and named by number. stepping.js unpacks them.
#pragma once

#include <span>
#include <string>
#include <unordered_map>

#include "visualizer/diagrams/style.hpp"

namespace warpwalk::exports {

// Numbers texts in the order of their first use.
class TextNumbers {
 public:
  std::size_t number(const std::string& text);

  [[nodiscard]] const std::string& lines() const { return lines_; }

 private:
  std::unordered_map<std::string, std::size_t> numbers_;
  std::string lines_;
};

class ShapePool {
 public:
  // A page with one theme gives it twice, and each drawing too.
  ShapePool(diagrams::Style light, diagrams::Style dark) : light_(std::move(light)), dark_(std::move(dark)) {}

  // Gives the picture as its shapes' numbers: "0-41 57 43-60". `on_top` are further SVG elements.
  std::string add(const diagrams::Drawing& light, const diagrams::Drawing& dark,
                  std::span<const std::string> on_top = {});

  // One a line. Where the dark theme's differs, it follows a tab.
  [[nodiscard]] const std::string& words() const { return words_.lines(); }
  // One a line, as its words' numbers in base 36.
  [[nodiscard]] const std::string& shapes() const { return shapes_.lines(); }

 private:
  std::size_t element_number(std::string light, std::string dark);
  std::size_t shape_number(const diagrams::Shape& light, const diagrams::Shape& dark);

  diagrams::Style light_;
  diagrams::Style dark_;
  TextNumbers words_;
  TextNumbers shapes_;
  std::unordered_map<std::string, std::size_t> known_;  // By their fields, which saves writing them again.
};

}  // namespace warpwalk::exports
