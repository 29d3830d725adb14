// The operators and functions of formulas, in launch files, flags and lessons alike.
// Errors are InputErrors with no place.
#pragma once

#include <functional>
#include <map>
#include <span>

#include "kernels/launch/spec/number.hpp"

namespace warpwalk::spec {

// Whole numbers stay exact. As in C, && and || may not ask for `right`.
Number operate(std::string_view symbol, const Number& left, const std::function<Number()>& right);

struct NumberFunction {
  std::size_t fewest = 0;  // Arguments.
  std::size_t most = 0;
  Number (*call)(std::span<const Number>) = nullptr;
};

const std::map<std::string, NumberFunction>& number_functions();

void check_argument_count(const std::string& function, std::size_t count, std::size_t fewest,
                          std::size_t most);

}  // namespace warpwalk::spec
