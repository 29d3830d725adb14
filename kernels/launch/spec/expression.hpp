// The formulas of flags, launch files and lessons: "ceil_div(n, threads)", "iota(2^10)", "x[3] > 0".
// Errors are InputErrors with no place: the caller knows where the text came from.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/launch/spec/number.hpp"

namespace warpwalk::spec {

struct Formula {
  enum class Kind : std::uint8_t {
    number,
    text,
    name,
    call,       // text(items...)
    element,    // text[items[0]][items[1]]...
    list,       // [items...]
    operation,  // items[0] text items[1]
    file,       // @text
  };
  Kind kind = Kind::number;
  Number number;
  std::string text;
  std::vector<Formula> items;
};

using NamedValues = std::map<std::string, std::int64_t>;

Formula parse_formula(std::string_view text);

// The items of a list and of the lists inside it, in order. Anything else is its own only item.
std::vector<const Formula*> flatten(const Formula& formula);

// Refuses text, lists and elements, which have values only in a lesson's figure.
Number evaluate(const Formula& formula, const NamedValues& names);
inline std::int64_t evaluate_integer(std::string_view text, const NamedValues& names) {
  return to_integer(evaluate(parse_formula(text), names));
}

// Replaces each {expression} by its value: "fold<{threads}>" becomes "fold<64>".
std::string fill_in(std::string_view text, const NamedValues& names);

}  // namespace warpwalk::spec
