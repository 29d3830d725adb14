#include "kernels/run/comparison.hpp"

#include <cmath>

#include "kernels/base/error.hpp"
#include "kernels/trace/expectation.hpp"

namespace warpwalk::run {
namespace {

std::optional<std::uint64_t> first_nan(const Array& array, const Contents& contents) {
  for (std::uint64_t slot = 0, count = slot_count(array); slot < count; ++slot) {
    const Scalar scalar = slot_field(array, slot).scalar;
    if (is_floating(scalar) && std::isnan(to_double(scalar, slot_bits(array, contents, slot).value_or(0))))
      return slot;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Difference> first_difference(const Trace& trace, std::vector<Bytes> buffers, Nans nans,
                                           const std::function<Mismatches(Mismatches)>& excused) {
  for (std::uint32_t number = 0; number < buffers.size(); ++number) {
    const Array& array = trace.arrays.at(number);
    require(buffers[number].size() == array.size, "a buffer changed its size");
    const Contents& traced = contents_after(trace, number, trace.launches.size());
    const Contents other{std::move(buffers[number])};
    std::optional<std::uint64_t> slot;
    // A NaN in an input that is left alone is the user's data, not a result.
    if (nans == Nans::never_pass && traced.bytes != array.initial.bytes) slot = first_nan(array, traced);
    if (!slot && traced.bytes != other.bytes) {
      Expectation expected{number, traced, rounding_tolerances(array, traced, std::nullopt, trace.arrays)};
      Mismatches found;
      if (excused) add_mismatches(array, expected, other, found);
      if (!found.empty()) stop_expecting(array, excused(std::move(found))[number], expected);
      slot = next_wrong_slot(array, expected, other);
    }
    if (!slot) continue;
    const auto text_in = [&](const Contents& contents) {
      return format_value(slot_field(array, *slot).scalar, slot_bits(array, contents, *slot).value_or(0));
    };
    return Difference{slot_text(array, *slot), text_in(traced), text_in(other)};
  }
  return std::nullopt;
}

}  // namespace warpwalk::run
