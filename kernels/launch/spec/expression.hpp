// The small language of flags and launch files: "ceil_div(n, threads)", "iota(2^10)", "[1, 2, 3]".
// Errors are InputErrors with no place: the caller knows where the text came from.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/launch/spec/number.hpp"

namespace warpwalk {

struct Formula {
  enum class Kind : std::uint8_t {
    number,
    name,
    call,       // text(items...)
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

Number evaluate(const Formula& formula, const NamedValues& names);
std::int64_t evaluate_integer(std::string_view text, const NamedValues& names);

// Replaces each {expression} by its value: "fold<{threads}>" becomes "fold<64>".
std::string fill_in(std::string_view text, const NamedValues& names);

}  // namespace warpwalk
