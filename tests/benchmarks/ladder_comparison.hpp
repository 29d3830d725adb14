// Sets estimates beside measured times. It needs no GPU.
#pragma once

#include "tests/benchmarks/ladder_times.hpp"

namespace warpwalk::tests {

// Estimates the variants for the card that the file was measured on, and prints a row for each, then the
// targets. Returns whether all of those hold. Throws InputError, also if a variant has changed since.
bool compare_with(const std::string& path, const std::vector<Variant>& variants);

}  // namespace warpwalk::tests
