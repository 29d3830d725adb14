// Puts into a trace what its arrays should hold. Everything here throws InputError.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/launch/reference.hpp"

namespace warpwalk::launch {

// The values that the recipe gives. `trace` is its run with `settings`.
void add_expected_values(const spec::Recipe& recipe, const spec::NamedValues& settings, Trace& trace);

// What the reference left in those of its arrays that are its `results`, where the recipe gives no value.
void add_reference_values(const spec::Recipe& recipe, ReferenceRun& reference,
                          const std::vector<std::uint32_t>& results, Trace& trace, Remarks& remarks);

}  // namespace warpwalk::launch
