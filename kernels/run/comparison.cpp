#include "kernels/run/comparison.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/base/error.hpp"
#include "kernels/trace/events.hpp"

namespace warpwalk::run {
namespace {

double relative_tolerance(Scalar scalar) {
  // Ten steps in the last place for 16 bits. For 8 bits one step is already an eighth or more.
  if (size_of(scalar) <= 2) return std::ldexp(size_of(scalar) == 2 ? 10 : 1, 1 - significand_bits(scalar));
  return scalar == Scalar::f32 ? 1e-3 : 1e-9;
}

// Cancellation can leave a value near zero with an error the size of its neighbours'. The median stands for
// them, because one huge value would raise a mean until anything passed.
double typical_size(const Array& array, const Field& field, const Contents& contents) {
  constexpr std::uint64_t sample_count = 1000;
  const std::uint64_t stride = (array.length() / sample_count) + 1;
  std::vector<double> sizes;
  for (std::uint64_t index = 0; index < array.length(); index += stride) {
    const std::uint64_t offset = (index * array.element.size) + field.offset;
    const double value = to_double(field.scalar, read_bits(contents.bytes, offset, size_of(field.scalar)));
    if (contents.is_written(offset) && std::isfinite(value)) sizes.push_back(std::fabs(value));
  }
  if (sizes.empty()) return 0;
  std::ranges::sort(sizes);
  return sizes[(sizes.size() - 1) / 2];
}

bool agree(Scalar scalar, Bits expected, Bits actual, double typical) {
  if (!is_floating(scalar)) return expected == actual;
  const double a = to_double(scalar, expected);
  const double b = to_double(scalar, actual);
  if (!std::isfinite(a) || !std::isfinite(b)) return a == b;
  return std::fabs(a - b) <= relative_tolerance(scalar) * std::max(std::fabs(a), typical);
}

std::optional<Difference> compare_member(const Array& array, const Field& field, const Contents& expected,
                                         const Bytes& actual, bool is_result) {
  const std::uint32_t size = size_of(field.scalar);
  const double typical = typical_size(array, field, expected);
  for (std::uint64_t index = 0; index < array.length(); ++index) {
    const std::uint64_t offset = (index * array.element.size) + field.offset;
    const Bits traced = read_bits(expected.bytes, offset, size);
    const Bits other = read_bits(actual, offset, size);
    // A NaN in an input that is left alone is the user's data, not a result.
    if (!expected.is_written(offset) || (!is_result && traced == other)) continue;
    if (agree(field.scalar, traced, other, typical)) continue;
    return Difference{cell_text(array, static_cast<std::int64_t>(offset), size),
                      format_value(field.scalar, traced), format_value(field.scalar, other)};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Difference> first_difference(const Trace& trace, const std::vector<Bytes>& buffers, Nans nans) {
  for (std::uint32_t number = 0; number < buffers.size(); ++number) {
    const Array& array = trace.arrays.at(number);
    require(buffers[number].size() == array.size, "a buffer changed its size");
    const Contents& expected = contents_after(trace, number, trace.launches.size());
    const bool is_result = nans == Nans::never_pass && expected.bytes != array.initial.bytes;
    for (const Field& field : array.element.fields) {
      if (field.scalar == Scalar::pointer) continue;
      if (auto difference = compare_member(array, field, expected, buffers[number], is_result))
        return difference;
    }
  }
  return std::nullopt;
}

}  // namespace warpwalk::run
