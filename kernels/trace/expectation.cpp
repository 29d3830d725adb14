#include "kernels/trace/expectation.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/trace/events.hpp"

namespace warpwalk::inline trace {
namespace {

double usual_rounding(Scalar scalar) {
  // Ten steps in the last place for 16 bits. For 8 bits one step is already an eighth or more.
  if (size_of(scalar) <= 2) return std::ldexp(size_of(scalar) == 2 ? 10 : 1, 1 - significand_bits(scalar));
  return scalar == Scalar::f32 ? 1e-3 : 1e-9;
}

// The sizes of a sample of one member's values. Zeros have no size to go by.
struct Magnitudes {
  std::vector<double> sorted;
  bool has_negative = false;

  // The median, because one huge value would raise a mean until anything passed.
  [[nodiscard]] double typical() const { return sorted[(sorted.size() - 1) / 2]; }
};

Magnitudes magnitudes_of(const Array& array, const Contents& contents, std::size_t member) {
  constexpr std::uint64_t sample_count = 1000;
  const std::vector<Field>& fields = array.element.fields;
  const std::uint64_t stride = (array.length() / sample_count) + 1;
  Magnitudes sizes;
  for (std::uint64_t index = 0; index < array.length(); ++index) {
    const std::optional<Bits> bits = slot_bits(array, contents, (index * fields.size()) + member);
    const double value = bits ? to_double(fields[member].scalar, *bits) : 0;
    if (value == 0 || !std::isfinite(value)) continue;
    sizes.sorted.push_back(std::fabs(value));
    sizes.has_negative = sizes.has_negative || value < 0;
    index += stride - 1;
  }
  std::ranges::sort(sizes.sorted);
  return sizes;
}

// The typical size of the floating input whose values are smallest; 0 if there is none.
double input_magnitude(const std::vector<Array>& arrays) {
  double least = 0;
  for (const Array& array : arrays) {
    if (array.name.empty() || !array.initial.holds(0, array.size)) continue;
    for (std::size_t member = 0; member < array.element.fields.size(); ++member) {
      if (!is_floating(array.element.fields[member].scalar)) continue;
      const Magnitudes sizes = magnitudes_of(array, array.initial, member);
      if (!sizes.sorted.empty() && (least == 0 || sizes.typical() < least)) least = sizes.typical();
    }
  }
  return least;
}

// Cancellation can leave a value near zero with an error the size of its neighbours'. Where most of those are
// mere rounding errors too, the inputs give the scale.
double scale_of_errors(const Magnitudes& right, Scalar scalar, double input) {
  if (right.sorted.empty()) return 1;
  // The results of a long softmax are as small, but they owe nothing to cancellation.
  const bool are_shares =
      !right.has_negative && right.sorted.front() < right.sorted.back() && right.sorted.back() < input;
  const bool is_noise = right.typical() < input * usual_rounding(scalar) / 10 && !are_shares;
  return is_noise ? input : right.typical();
}

}  // namespace

std::uint64_t slot_count(const Array& array) { return array.length() * array.element.fields.size(); }

const Field& slot_field(const Array& array, std::uint64_t slot) {
  return array.element.fields[slot % array.element.fields.size()];
}

std::uint64_t slot_offset(const Array& array, std::uint64_t slot) {
  return (slot / array.element.fields.size() * array.element.size) + slot_field(array, slot).offset;
}

std::string slot_text(const Array& array, std::uint64_t slot) {
  return cell_text(array, static_cast<std::int64_t>(slot_offset(array, slot)),
                   size_of(slot_field(array, slot).scalar));
}

std::optional<Bits> slot_bits(const Array& array, const Contents& contents, std::uint64_t slot) {
  const std::uint64_t offset = slot_offset(array, slot);
  const std::uint32_t size = size_of(slot_field(array, slot).scalar);
  for (std::uint32_t byte = 0; byte < size && !contents.written.empty(); ++byte) {
    if (!contents.is_written(offset + byte)) return std::nullopt;
  }
  return read_bits(contents.bytes, offset, size);
}

long double exact_value(Scalar scalar, Bits bits) {
  if (is_floating(scalar)) return to_double(scalar, bits);
  return is_signed_integer(scalar) ? static_cast<long double>(sign_extend(bits, size_of(scalar)))
                                   : static_cast<long double>(bits);
}

bool agrees(long double got, long double right, const Tolerance& tolerance) {
  if (got == right) return true;
  if (!std::isfinite(got) || !std::isfinite(right)) return std::isnan(got) && std::isnan(right);
  if (std::fabs(right) < tolerance.whole_below && got == std::floor(got) && right == std::floor(right))
    return false;
  return std::fabs(got - right) <= tolerance.absolute + (tolerance.relative * std::fabs(right));
}

bool is_as_expected(const Array& array, const Expectation& expected, std::uint64_t slot,
                    std::optional<Bits> got) {
  const std::optional<Bits> right = slot_bits(array, expected.contents, slot);
  const Scalar scalar = slot_field(array, slot).scalar;
  if (!right || got == right || scalar == Scalar::pointer) return true;
  return got && agrees(exact_value(scalar, *got), exact_value(scalar, *right),
                       expected.tolerances[slot % expected.tolerances.size()]);
}

std::optional<std::uint64_t> next_wrong_slot(const Array& array, const Expectation& expected,
                                             const Contents& got, std::uint64_t from) {
  if (from == 0 && got == expected.contents) return std::nullopt;
  for (std::uint64_t slot = from, count = slot_count(array); slot < count; ++slot) {
    if (!is_as_expected(array, expected, slot, slot_bits(array, got, slot))) return slot;
  }
  return std::nullopt;
}

std::vector<Tolerance> rounding_tolerances(const Array& array, const Contents& right,
                                           std::optional<double> share, const std::vector<Array>& inputs) {
  // Where a type has this many bits to spare, rounding hardly ever leads from one whole number to another.
  constexpr int spare_bits = 8;
  const double input = input_magnitude(inputs);
  std::vector<Tolerance> tolerances(array.element.fields.size());
  for (std::size_t member = 0; member < tolerances.size(); ++member) {
    const Scalar scalar = array.element.fields[member].scalar;
    if (!is_floating(scalar)) continue;
    const double relative = share.value_or(usual_rounding(scalar));
    tolerances[member] = {relative * scale_of_errors(magnitudes_of(array, right, member), scalar, input),
                          relative, share ? 0 : std::ldexp(1, significand_bits(scalar) - spare_bits)};
  }
  return tolerances;
}

}  // namespace warpwalk::inline trace
