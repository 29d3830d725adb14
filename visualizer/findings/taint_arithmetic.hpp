// Which bits of a computed value are garbage. Masks and shifts are followed bit by bit, as bit-fields need.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "visualizer/findings/taint.hpp"

namespace warpwalk::findings::taint {

// What has been done with garbage since it was read. `|` with no mask before it cannot be setting a
// bit-field.
enum class Handling : std::uint8_t { copied, computed, ored };

// What a register holds.
struct Value {
  Bits bits = 0;
  Bits garbage = 0;  // The bits that are.
  Id taint = clean;
  bool known = false;        // Whether `bits` holds. The trace has no values for most temporaries.
  bool is_constant = false;  // Of the code, so the same for any data.
  // A variable that has at most been moved, so it is no source yet. `taint` is the site that names it.
  bool is_unread = false;
  // It depends on a select with an unknown condition, so `bits` is a guess. It is garbage only if that is
  // right.
  bool is_in_doubt = false;
  Handling handling = Handling::computed;

  // A record shows what it holds.
  void learn(Bits recorded, std::uint32_t size);
};

constexpr std::size_t most_inputs = 4;
using Inputs = std::array<Value, most_inputs>;

// The instruction of a compute site.
class Computation {
 public:
  explicit Computation(const Site& site);

  [[nodiscard]] bool is_move() const { return op_ == Op::mov; }
  [[nodiscard]] Value run(const Inputs& in, Graph& graph) const;
  // A division of 128 bits is a routine, which opens by testing its divisor.
  [[nodiscard]] const Value& divisor(const Inputs& in) const { return in[divides_ ? 1 : 0]; }
  // What the guard of this kind finds here. Nothing if the values are not known.
  [[nodiscard]] std::optional<bool> faults(FaultKind kind, const Inputs& in) const;

 private:
  enum class Op : std::uint8_t {
    other,
    mov,
    cvt,
    shl,
    shr,
    bfe,
    bfi,
    prmt,
    add,
    sub,
    mul,
    bit_and,
    bit_or,
    bit_xor,
    bit_not,
    selp,
    setp,
    neg
  };
  using Operands = std::array<Bits, most_inputs>;

  [[nodiscard]] Bits evaluate(const Operands& in) const;
  [[nodiscard]] Bits garbage_of(const Inputs& in) const;
  [[nodiscard]] Handling handling_of(const Inputs& in) const;
  [[nodiscard]] bool is_surely_garbage(const Inputs& in) const;
  [[nodiscard]] Value select(const Inputs& in, Graph& graph) const;

  Op op_ = Op::other;
  std::uint32_t width_ = 64;  // Of the result, in bits.
  std::uint32_t source_width_ = 64;
  bool is_signed_ = false;  // The source.
  unsigned outcomes_ = 0;   // For which a comparison holds: 1 for less, 2 for equal, 4 for greater.
  std::size_t input_count_;
  bool divides_;
  bool copies_;
  bool is_in_library_;
};

}  // namespace warpwalk::findings::taint
