// What the compiler's warnings tell of values that were never set, divisions by zero and constant indices.
#pragma once

#include "kernels/compiler/compilation.hpp"
#include "kernels/compiler/lower/lower.hpp"

namespace warpwalk::run {

std::vector<lower::UnsetUse> unset_uses(const compiler::Compiled& compiled);

// The functions that can end with no `return`, by their bare names. Any operator, or lambda, is "operator".
std::vector<std::string> missing_returns(const compiler::Compiled& compiled);

std::vector<Place> zero_divisors(const compiler::Compiled& compiled);

// Where a constant index is out of range, in code that may never run.
std::vector<Place> wild_subscripts(const compiler::Compiled& compiled);

// False for one that CUDA's compilers give only because we ask for it.
bool is_for_the_user(const Diagnostic& warning);

}  // namespace warpwalk::run
