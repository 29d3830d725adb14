#include "kernels/devices/atomic_rule.hpp"

#include <cmath>

#include "kernels/base/error.hpp"

namespace warpwalk::devices {
namespace {

using lower::Type;

constexpr Bits single_nan = 0x7fffffff;

Bits flushed(Bits single) { return (single & 0x7f800000) == 0 ? single & 0x80000000 : single; }

// A double holds the exact sum of two halves, and enough of that of two floats to round it correctly.
Bits add_floating(Scalar scalar, Bits a, Bits b) {
  const double sum = to_double(scalar, a) + to_double(scalar, b);
  return scalar == Scalar::f32 && std::isnan(sum) ? single_nan : from_double(scalar, sum);
}

Bits add(Type type, Space space, Bits a, Bits b) {
  if (!ptx::is_floating(type)) return truncate(a + b, size_of(type));
  if (type == Type::f16x2)
    return add_floating(Scalar::f16, a, b) | (add_floating(Scalar::f16, a >> 16, b >> 16) << 16);
  // The adder in global memory takes and gives no subnormal floats.
  if (type == Type::f32 && space == Space::global)
    return flushed(add_floating(Scalar::f32, flushed(a), flushed(b)));
  return add_floating(scalar_of(type), a, b);
}

}  // namespace

Bits apply_atomic(const lower::Instruction& atomic, Space space, Bits old_value, Bits operand,
                  Bits compared) {
  const std::uint32_t size = size_of(atomic.type);
  const Bits a = truncate(old_value, size);
  const Bits b = truncate(operand, size);
  const bool is_lower = is_signed(atomic.type) ? sign_extend(b, size) < sign_extend(a, size) : b < a;
  switch (atomic.operation) {
    case Operation::add: return add(atomic.type, space, a, b);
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
