// What a lesson's expression comes to. Asking for the wrong kind throws InputError with no place.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kernels/launch/spec/number.hpp"
#include "visualizer/replay/replay.hpp"

namespace warpwalk::lesson {

struct Figure {
  enum class Kind : std::uint8_t { number, text, list };

  struct Cell {
    replay::CellRef ref;
    std::string name;
    std::int64_t index = 0;
    bool has_value = true;
  };

  Kind kind = Kind::number;
  spec::Number value;
  std::string words;  // A text, or how a number is to be printed.
  std::vector<Figure> items;
  std::optional<replay::ThreadId> thread;
  std::optional<Cell> cell;

  static Figure whole(spec::WideInteger number) { return {.value = spec::Number::of_integer(number)}; }
  static Figure real(double number) { return {.value = spec::Number::of_real(number)}; }
  static Figure of_bits(Scalar scalar, Bits bits);
  static Figure of_text(std::string text) { return {.kind = Kind::text, .words = std::move(text)}; }
  static Figure of_list(std::vector<Figure> list) { return {.kind = Kind::list, .items = std::move(list)}; }
  static Figure of_thread(replay::ThreadId id) {
    return {.value = spec::Number::of_integer(id.thread), .thread = id};
  }

  [[nodiscard]] spec::Number number() const;
  [[nodiscard]] std::int64_t integer() const { return to_integer(number()); }
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] const Cell& as_cell() const;
  // Anything else is its own only item.
  [[nodiscard]] std::vector<Figure> list() const { return kind == Kind::list ? items : std::vector{*this}; }
};

std::string to_string(const Figure& figure);

}  // namespace warpwalk::lesson
