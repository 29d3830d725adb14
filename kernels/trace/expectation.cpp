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

// Cancellation can leave a value near zero with an error the size of its neighbours'. The median stands for
// them, because one huge value would raise a mean until anything passed. Zeros have no size to go by.
double typical_magnitude(const Array& array, const Contents& contents, std::size_t member) {
  constexpr std::uint64_t sample_count = 1000;
  const std::vector<Field>& fields = array.element.fields;
  const std::uint64_t stride = (array.length() / sample_count) + 1;
  std::vector<double> sizes;
  for (std::uint64_t index = 0; index < array.length(); ++index) {
    const std::optional<Bits> bits = slot_bits(array, contents, (index * fields.size()) + member);
    const double value = bits ? to_double(fields[member].scalar, *bits) : 0;
    if (value == 0 || !std::isfinite(value)) continue;
    sizes.push_back(std::fabs(value));
    index += stride - 1;
  }
  if (sizes.empty()) return 1;
  std::ranges::sort(sizes);
  return sizes[(sizes.size() - 1) / 2];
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

std::vector<Tolerance> rounding_tolerances(const Array& array, const Contents& right,
                                           std::optional<double> share) {
  // Where a type has this many bits to spare, rounding hardly ever leads from one whole number to another.
  constexpr int spare_bits = 8;
  std::vector<Tolerance> tolerances(array.element.fields.size());
  for (std::size_t member = 0; member < tolerances.size(); ++member) {
    const Scalar scalar = array.element.fields[member].scalar;
    if (!is_floating(scalar)) continue;
    const double relative = share.value_or(usual_rounding(scalar));
    tolerances[member] = {relative * typical_magnitude(array, right, member), relative,
                          share ? 0 : std::ldexp(1, significand_bits(scalar) - spare_bits)};
  }
  return tolerances;
}

}  // namespace warpwalk::inline trace
