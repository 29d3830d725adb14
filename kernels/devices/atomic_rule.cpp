#include "kernels/devices/atomic_rule.hpp"

#include <bit>
#include <cmath>

#include "kernels/base/error.hpp"
#include "kernels/devices/rounding.hpp"

namespace warpwalk::devices {
namespace {

using lower::Type;

constexpr Bits single_nan = 0x7fffffff;

Bits flushed(Bits single) { return (single & 0x7f800000) == 0 ? single & 0x80000000 : single; }

// A double holds the exact sum of two halves, and enough of that of two floats to round it correctly.
Bits add_floating(Scalar scalar, Bits a, Bits b, Rounding rounding) {
  const double x = to_double(scalar, a);
  const double y = to_double(scalar, b);
  const double sum = x + y;
  if (scalar == Scalar::f64 && !rounding.is_nearest())
    return std::bit_cast<Bits>(rounded_multiply_add(sum, x, 1.0, y, rounding));
  return scalar == Scalar::f32 && std::isnan(sum) ? single_nan : rounded_to(scalar, sum, rounding);
}

Bits add(const lower::Instruction& atomic, Space space, Bits a, Bits b) {
  const Type type = atomic.type;
  if (!ptx::is_floating(type)) return truncate(a + b, size_of(type));
  const Rounding rounding = atomic.perturbation == 0 ? Rounding{} : rounding_of(atomic);
  if (type == Type::f16x2)
    return add_floating(Scalar::f16, a, b, rounding) |
           (add_floating(Scalar::f16, a >> 16, b >> 16, rounding) << 16);
  // The adder in global memory takes and gives no subnormal floats.
  if (type == Type::f32 && space == Space::global)
    return flushed(add_floating(Scalar::f32, flushed(a), flushed(b), rounding));
  return add_floating(scalar_of(type), a, b, rounding);
}

}  // namespace

Bits apply_atomic(const lower::Instruction& atomic, Space space, Bits old_value, Bits operand,
                  Bits compared) {
  const std::uint32_t size = size_of(atomic.type);
  const Bits a = truncate(old_value, size);
  const Bits b = truncate(operand, size);
  const bool is_lower = is_signed(atomic.type) ? sign_extend(b, size) < sign_extend(a, size) : b < a;
  switch (atomic.operation) {
    case Operation::add: return add(atomic, space, a, b);
    case Operation::minimum: return is_lower ? b : a;
    case Operation::maximum: return is_lower ? a : b;
    case Operation::increment: return a >= b ? 0 : a + 1;
    case Operation::decrement: return a == 0 || a > b ? b : a - 1;
    case Operation::bit_and: return a & b;
    case Operation::bit_or: return a | b;
    case Operation::bit_xor: return a ^ b;
    case Operation::exchange: return b;
    case Operation::compare_exchange: return a == truncate(compared, size) ? b : a;
    default: internal_error("an atomic has no operation");
  }
}

}  // namespace warpwalk::devices
