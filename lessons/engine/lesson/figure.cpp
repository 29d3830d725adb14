#include "lessons/engine/lesson/figure.hpp"

#include <fmt/format.h>

#include <cmath>

#include "kernels/base/error.hpp"
#include "kernels/base/words.hpp"
#include "kernels/launch/spec/arithmetic.hpp"
#include "messages/lessons.hpp"

namespace warpwalk::lesson {
namespace {

std::string list_text(const std::vector<Figure>& items) {
  if (items.empty()) return "none";
  std::vector<std::string> parts;
  bool counts_up = items.size() > 3;
  for (std::size_t k = 0; k < items.size(); ++k) {
    parts.push_back(to_string(items[k]));
    counts_up = counts_up && items[k].kind == Figure::Kind::number &&
                items[k].value == operate("+", items[0].value, [k] { return spec::Number::of_integer(k); });
  }
  return counts_up ? fmt::format("{} to {}", parts.front(), parts.back()) : words::listed(parts);
}

}  // namespace

Figure Figure::of_bits(Scalar scalar, Bits bits) {
  if (is_signed_integer(scalar)) return whole(sign_extend(bits, size_of(scalar)));
  if (!is_floating(scalar)) return whole(bits);
  Figure figure = real(to_double(scalar, bits));
  figure.words = format_value(scalar, bits);
  return figure;
}

spec::Number Figure::number() const {
  if (kind != Kind::number) throw InputError(msg::figure_not_number(kind == Kind::list, to_string(*this)));
  if (cell && !cell->has_value) throw InputError(msg::no_value_yet(cell->name));
  return value;
}

const std::string& Figure::text() const {
  if (kind != Kind::text) throw InputError(msg::figure_not_text(to_string(*this)));
  return words;
}

const Figure::Cell& Figure::as_cell() const {
  if (!cell) throw InputError(msg::figure_not_element(to_string(*this)));
  return *cell;
}

std::string to_string(const Figure& figure) {
  if (figure.kind == Figure::Kind::list) return list_text(figure.items);
  if (figure.kind == Figure::Kind::text || !figure.words.empty()) return figure.words;
  if (figure.cell && !figure.cell->has_value) return "?";
  const double real = figure.value.real;
  const bool is_whole = std::fabs(real) <= 0x1p63 && std::trunc(real) == real;
  if (is_whole && figure.value.is_integer) return to_string(figure.value);
  return is_whole ? fmt::format("{}", static_cast<spec::WideInteger>(real)) : fmt::format("{:.10g}", real);
}

}  // namespace warpwalk::lesson
