// The right results of a run, and the one rule by which a number is held to the right one.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kernels/trace/trace.hpp"

namespace warpwalk::inline trace {

// A slot is one scalar of an array: a float4 has four.
std::uint64_t slot_count(const Array& array);
const Field& slot_field(const Array& array, std::uint64_t slot);
std::uint64_t slot_offset(const Array& array, std::uint64_t slot);
std::string slot_text(const Array& array, std::uint64_t slot);  // "p[3].x".

// None unless all of it was written.
std::optional<Bits> slot_bits(const Array& array, const Contents& contents, std::uint64_t slot);

// A double cannot tell neighbouring 64-bit integers apart.
long double exact_value(Scalar scalar, Bits bits);

// A NaN agrees only with a NaN, and an infinity only with itself.
bool agrees(long double got, long double right, const Tolerance& tolerance);

// Whether `got` will do for that slot. Anything does where nothing is expected, and for a pointer.
bool is_as_expected(const Array& array, const Expectation& expected, std::uint64_t slot,
                    std::optional<Bits> got);

// The first from `from` on that will not do.
std::optional<std::uint64_t> next_wrong_slot(const Array& array, const Expectation& expected,
                                             const Contents& got, std::uint64_t from = 0);

// For each member of an element. Integers must be equal. A floating value may be off by `share` of the right
// one, or of a typical one; with no share, by what another order of operations may cause in its type. If
// the right values are mostly rounding errors, the typical one is taken from what `inputs` start with.
std::vector<Tolerance> rounding_tolerances(const Array& array, const Contents& right,
                                           std::optional<double> share, const std::vector<Array>& inputs);

}  // namespace warpwalk::inline trace
