// Rounding other than to nearest, in software, since WebAssembly has no other mode. Each function finds on
// which side of the nearest result the exact one lies, and takes one step that way if the mode asks for it.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/compiler/lower/program.hpp"

namespace warpwalk::devices {

struct Rounding {
  enum class Mode : std::uint8_t { nearest, to_zero, down, up, perturbed };
  Mode mode = Mode::nearest;
  std::uint8_t perturbation = 0;  // As an instruction has it.

  [[nodiscard]] bool is_nearest() const { return mode == Mode::nearest; }
};

Rounding rounding_of(const lower::Instruction& instruction);

// On the CPU device, results that round to nearest then go to their other neighbour: with 1 all of them, and
// with a higher number a half of the values or of the instructions. Exact results stay exact.
void perturb_rounding(lower::Program& program, std::uint8_t perturbation);

// For float and double. `nearest` is a * b + c, a / b or the root of a, rounded to nearest.
template <typename T>
T rounded_multiply_add(T nearest, T a, T b, T c, Rounding rounding);
template <typename T>
T rounded_quotient(T nearest, T a, T b, Rounding rounding);
template <typename T>
T rounded_root(T nearest, T a, Rounding rounding);

__extension__ using WideInteger = __int128;

// To any floating type.
Bits rounded_to(Scalar scalar, double value, Rounding rounding);
// To a float or a double.
Bits rounded_to(Scalar scalar, WideInteger value, Rounding rounding);

double rounded_to_whole(double value, Rounding rounding);

// Emscripten's fma gives +0 where a negative product underflows and 0 is added.
template <typename T>
T fused_multiply_add(T a, T b, T c) {
  return c == 0 && a != 0 && b != 0 ? a * b : std::fma(a, b, c);
}

}  // namespace warpwalk::devices
