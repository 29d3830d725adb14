#include "visualizer/findings/taint_arithmetic.hpp"

#include <algorithm>

#include "kernels/compiler/ptx/declaration.hpp"
#include "kernels/compiler/ptx/type.hpp"

namespace warpwalk::findings::taint {
namespace {

constexpr Bits low_bits(Bits count) { return count >= 64 ? ~Bits{0} : (Bits{1} << count) - 1; }

// The low `count` bits, with copies of the highest above them if it is a sign.
constexpr Bits extended(Bits bits, Bits count, bool is_signed) {
  const bool is_negative = is_signed && count > 0 && ((bits >> (count - 1)) & 1) != 0;
  return is_negative ? bits | ~low_bits(count) : bits & low_bits(count);
}

Bits permuted(Bits low, Bits high, Bits selectors) {
  const Bits bytes = (high << 32) | truncate(low, 4);
  Bits result = 0;
  for (Bits k = 0; k < 4; ++k, selectors >>= 4) {
    const Bits byte = truncate(bytes >> (8 * (selectors & 7)), 1);
    result |= ((selectors & 8) != 0 ? (byte >> 7) * 0xff : byte) << (8 * k);
  }
  return result;
}

}  // namespace

void Value::learn(Bits recorded, std::uint32_t size) {
  if (is_in_doubt && truncate(bits ^ recorded, size) != 0) *this = {};
  is_in_doubt = false;
  // A narrow record shows only a part of its register, unless that holds a truth value.
  if ((known && truncate(bits ^ recorded, size) == 0) || (size < 4 && recorded > 1)) return;
  bits = recorded;
  known = true;
}

Computation::Computation(const Site& site)
    : input_count_(std::min(site.inputs.size(), most_inputs)),
      divides_(site.operation == Operation::divide || site.operation == Operation::remainder),
      copies_(site.operation == Operation::copy),
      is_in_library_(site.in_library) {
  constexpr std::array names{"",    "mov", "cvt", "shl", "shr", "bfe", "bfi",  "prmt", "add",
                             "sub", "mul", "and", "or",  "xor", "not", "selp", "setp", "neg"};
  if (site.kind != SiteKind::compute || site.instruction.empty()) return;
  const std::vector<std::string> parts = ptx::split_at_dots(site.instruction);
  const auto name = std::ranges::find(names, parts.front());
  bool is_plain = name != names.end();
  constexpr std::array comparisons{"", "lt", "eq", "le", "gt", "ne", "ge"};
  if (const auto comparison = std::ranges::find(comparisons, parts.size() > 1 ? parts[1] : "");
      comparison != comparisons.end())
    outcomes_ = static_cast<unsigned>(comparison - comparisons.begin());
  bool is_first = true;
  for (const std::string& part : std::span(parts).subspan(1)) {
    const std::optional<ptx::Type> type = ptx::type_named(part);
    const bool only_copies = parts.front() == "mov" || parts.front() == "selp";
    is_plain = is_plain && (type ? only_copies || !ptx::is_floating(*type) : part == "lo" || outcomes_ != 0);
    if (!type) continue;
    source_width_ = *type == ptx::Type::pred ? 1 : 8 * size_of(*type);
    is_signed_ = is_signed(*type);
    if (std::exchange(is_first, false)) width_ = source_width_;
  }
  if (is_plain && (parts.front() != "setp" || outcomes_ != 0)) op_ = static_cast<Op>(name - names.begin());
}

Bits Computation::evaluate(const Operands& in) const {
  const Bits first = extended(in[0], source_width_, is_signed_);
  const Bits shift = std::min<Bits>(truncate(in[1], 4), 64);
  switch (op_) {
    case Op::shl: return shift < width_ ? first << shift : 0;
    case Op::shr:
      return shift < width_ ? extended(first >> shift, width_ - shift, is_signed_)
                            : extended(first >> 63, is_signed_ ? 1 : 0, true);
    case Op::bfe:
      return shift < width_
                 ? extended(first >> shift, std::min(truncate(in[2], 1), width_ - shift), is_signed_)
                 : 0;
    case Op::bfi: {
      const Bits start = truncate(in[2], 1);
      const Bits field = start < width_ ? low_bits(truncate(in[3], 1)) << start : 0;
      return (in[1] & ~field) | ((first << (start % 64)) & field);
    }
    case Op::prmt: return permuted(in[0], in[1], in[2]);
    case Op::setp: {
      const Bits second = extended(in[1], source_width_, is_signed_);
      const Bits sign = is_signed_ ? Bits{1} << 63 : 0;
      return (outcomes_ >> (first == second ? 1 : (first ^ sign) < (second ^ sign) ? 0 : 2)) & 1;
    }
    case Op::add: return first + in[1];
    case Op::sub: return first - in[1];
    case Op::mul: return first * in[1];
    case Op::bit_and: return first & in[1];
    case Op::bit_or: return first | in[1];
    case Op::bit_xor: return first ^ in[1];
    case Op::bit_not: return ~first;
    case Op::neg: return 0 - first;
    default: return first;
  }
}

Bits Computation::garbage_of(const Inputs& in) const {
  const Bits either = in[0].garbage | in[1].garbage;
  // The bits that may be 1, and those that may be 0.
  const auto ones = [](const Value& value) { return value.known ? value.bits | value.garbage : ~Bits{0}; };
  const auto zeros = [](const Value& value) { return value.known ? ~value.bits | value.garbage : ~Bits{0}; };
  switch (op_) {
    case Op::setp:
    case Op::other: return ~Bits{0};
    case Op::bit_and: return either & ones(in[0]) & ones(in[1]);
    case Op::bit_or: return either & zeros(in[0]) & zeros(in[1]);
    case Op::bit_xor:
    case Op::bit_not: return either;
    case Op::mul:
      if (ones(in[0]) == 0 || ones(in[1]) == 0) return 0;
      [[fallthrough]];
    case Op::add:
    case Op::neg:
    case Op::sub: return either | (0 - either);  // A carry takes it upwards.
    default: break;
  }
  // The rest only move bits, so they move the garbage alike.
  const std::size_t moved = op_ == Op::bfi || op_ == Op::prmt ? 2 : 1;
  Operands operands{};
  for (std::size_t k = 0; k < input_count_; ++k) {
    if (k >= moved && (!in[k].known || in[k].garbage != 0)) return ~Bits{0};
    operands[k] = k < moved ? in[k].garbage : in[k].bits;
  }
  return evaluate(operands);
}

Handling Computation::handling_of(const Inputs& in) const {
  Handling handling = Handling::copied;
  for (const Value& value : in) {
    if (value.garbage != 0) handling = std::max(handling, value.handling);
  }
  if (copies_) return handling;
  const bool is_ored = op_ == Op::bit_or && !is_in_library_ && handling != Handling::computed;
  return is_ored ? Handling::ored : Handling::computed;
}

// A factor or a mask that is in doubt may be 0, as in `cell * (i < n)`.
bool Computation::is_surely_garbage(const Inputs& in) const {
  const bool may_clear = op_ == Op::mul || op_ == Op::bit_and;
  return std::ranges::any_of(in,
                             [](const Value& value) { return value.garbage != 0 && !value.is_in_doubt; }) &&
         !(may_clear && std::ranges::any_of(
                            in, [](const Value& value) { return value.garbage == 0 && value.is_in_doubt; }));
}

Value Computation::select(const Inputs& in, Graph& graph) const {
  if (in[2].known && in[2].taint == clean) return in[(in[2].bits & 1) != 0 ? 0 : 1];
  // A condition as a number. The guess is that it is not 0.
  if (in[0].is_constant && in[1].is_constant && in[2].taint == clean && (in[0].bits == 0 || in[1].bits == 0))
    return {.bits = in[0].bits | in[1].bits, .is_in_doubt = true};
  const bool is_one_sided = in[2].taint == clean && (in[0].taint == clean) != (in[1].taint == clean);
  const Value& tainted = in[in[0].taint != clean ? 0 : 1];
  return {.bits = tainted.bits,
          .garbage = in[2].taint != clean ? low_bits(width_) : in[0].garbage | in[1].garbage,
          .taint = graph.join(graph.join(in[0].taint, in[1].taint), in[2].taint),
          .is_in_doubt = is_one_sided && (tainted.known || tainted.is_in_doubt),
          .handling = is_one_sided ? tainted.handling : Handling::computed};
}

Value Computation::run(const Inputs& in, Graph& graph) const {
  if (op_ == Op::selp) return select(in, graph);
  Value result{.known = op_ != Op::other};
  bool has_bits = result.known;
  bool has_garbage = false;
  for (std::size_t k = 0; k < input_count_; ++k) {
    result.known = result.known && in[k].known;
    has_bits = has_bits && (in[k].known || in[k].is_in_doubt);
    has_garbage = has_garbage || in[k].garbage != 0;
  }
  if (has_bits) result.bits = evaluate({in[0].bits, in[1].bits, in[2].bits, in[3].bits}) & low_bits(width_);
  // CUB gets an exclusive sum by taking a lane's own value from the inclusive one, unset or not.
  if (op_ == Op::sub && is_in_library_ && in[0].taint != clean && in[0].taint == in[1].taint &&
      graph.origin(in[0].taint).is_undefined())
    return result;
  result.is_constant = result.known && std::all_of(in.begin(), in.begin() + input_count_,
                                                   [](const Value& value) { return value.is_constant; });
  // Data that happens to be 0 must not excuse a product that was never started.
  Inputs judged = in;
  for (std::size_t k = 0; k < 2 && op_ == Op::mul; ++k) {
    if (in[k].garbage != 0 && in[k].taint != clean && graph.origin(in[k].taint).kind == SourceKind::variable)
      judged[1 - k].known = in[1 - k].is_constant;
  }
  if (has_garbage) result.garbage = garbage_of(judged) & (op_ == Op::other ? ~Bits{0} : low_bits(width_));
  for (std::size_t k = 0; k < input_count_ && result.garbage != 0; ++k)
    result.taint = graph.join(result.taint, in[k].taint);
  if (result.taint == clean) {
    result.is_in_doubt = has_bits && !result.known;
  } else if (graph.origin(result.taint).is_undefined() && !is_surely_garbage(in)) {
    // No record could tell it from a clean value.
    if (!has_bits || result.bits == 0) return {};
    result.is_in_doubt = true;
  }
  result.handling = handling_of(in);
  return result;
}

std::optional<bool> Computation::faults(FaultKind kind, const Inputs& in) const {
  if (kind == FaultKind::division_by_zero)
    return divisor(in).known ? std::optional((divisor(in).bits & low_bits(width_)) == 0) : std::nullopt;
  if (op_ < Op::add || op_ > Op::mul || !in[0].known || !in[1].known) return std::nullopt;
  const auto a = static_cast<std::int64_t>(extended(in[0].bits, width_, true));
  const auto b = static_cast<std::int64_t>(extended(in[1].bits, width_, true));
  std::int64_t exact = 0;
  const bool is_too_large = op_ == Op::add   ? __builtin_add_overflow(a, b, &exact)
                            : op_ == Op::sub ? __builtin_sub_overflow(a, b, &exact)
                                             : __builtin_mul_overflow(a, b, &exact);
  return is_too_large || extended(static_cast<Bits>(exact), width_, true) != static_cast<Bits>(exact);
}

}  // namespace warpwalk::findings::taint
