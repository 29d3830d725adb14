// A loop of compare-and-swap opens with a plain read of its cell. That is only a guess, which the swap then
// tests, so it does not race with the other threads' swaps.
#pragma once

#include <vector>

#include "kernels/trace/kernel.hpp"

namespace warpwalk {

// For each site, whether it is a load whose value is what a compare-and-swap expects.
std::vector<bool> find_guesses(const Kernel& kernel);

}  // namespace warpwalk
