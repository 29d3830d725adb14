// What the compiler's warnings tell of values that were never set, and of divisions by zero.
#pragma once

#include "kernels/compiler/compilation.hpp"
#include "kernels/compiler/lower/lower.hpp"

namespace warpwalk::run {

std::vector<lower::UnsetUse> unset_uses(const compiler::Compiled& compiled);

// The functions that can end with no `return`, by their bare names. Any operator, or lambda, is "operator".
std::vector<std::string> missing_returns(const compiler::Compiled& compiled);

std::vector<Place> zero_divisors(const compiler::Compiled& compiled);

}  // namespace warpwalk::run
