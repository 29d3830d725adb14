// An instruction, decoded once for the interpreter. Its operands are rows of a warp's register file.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "kernels/compiler/lower/rules.hpp"
#include "kernels/devices/cpu/rows.hpp"
#include "kernels/devices/cpu/simplify.hpp"
#include "kernels/devices/rounding.hpp"

namespace warpwalk::cpu {

struct Op;

// Computes one instruction for some lanes. A register may hold anything above the width that was written.
using Handler = void (*)(const Op& op, Row* registers, LaneMask lanes);

// The same with vector instructions. Where a lane is a hard case, it changes nothing and gives false.
using Shortcut = bool (*)(const Op& op, Row* registers, LaneMask lanes);

// The outcomes of a comparison, as bits.
constexpr std::uint8_t less = 1;
constexpr std::uint8_t equal = 2;
constexpr std::uint8_t greater = 4;
constexpr std::uint8_t unordered = 8;

// What a handler's modifiers ask for.
struct Settings {
  Type type = Type::b32;
  Type source_type = Type::b32;
  bool flush = false;
  bool saturate = false;
  bool rectify = false;
  bool to_integer = false;
  devices::Rounding rounding;
  std::uint8_t relations = 0;  // Of a comparison: which outcomes make it true.
  Bits truth = 1;              // And what it then gives.
};

struct Op {
  Shortcut shortcut = nullptr;
  Handler run = nullptr;  // For a compute instruction.
  Action action = Action::compute;
  std::uint8_t type_size = 0;
  std::uint8_t parts = 0;  // These three are of an access.
  bool is_ordered = false;
  bool is_direct = false;
  bool converges = false;  // One of convergence_points().
  std::array<std::uint32_t, 4> results{};
  std::array<std::uint32_t, 4> inputs{};
  std::uint32_t address = 0;
  std::uint32_t site = 0;
  std::uint32_t target = 0;  // Into the ops.
  Bits offset = 0;
  Bits kept = 0;  // The bits that its type has.
  Settings settings;
  std::uint32_t collective_kind = 0;
  lower::ShuffleMode shuffle_mode = lower::ShuffleMode::index;
  const Instruction* source = nullptr;

  [[nodiscard]] std::uint32_t last_input() const { return inputs[source->inputs.size() - 1]; }
};

// A program, ready for any launch.
struct Decoded {
  // Throws InputError for an instruction that the interpreter lacks.
  Decoded(const lower::Program& program, bool takes_shortcuts);
  Decoded(const Decoded&) = delete;
  Decoded& operator=(const Decoded&) = delete;
  ~Decoded() = default;

  Simplified code;
  std::vector<Op> ops;          // One for each of the code's instructions.
  std::vector<Bits> constants;  // Their rows follow those of the registers.
};

// Each gives null for an instruction that it does not have.
Handler integer_handler(const Instruction& instruction);
Handler bit_handler(const Instruction& instruction);
Handler floating_handler(const Instruction& instruction);
Handler comparison_handler(const Instruction& instruction, Settings& settings);
Handler conversion_handler(const Instruction& instruction);
Handler maths_handler(const Instruction& instruction);

// Null too on a processor that lacks AVX2.
Shortcut shortcut_for(const Instruction& instruction, const Settings& settings);

}  // namespace warpwalk::cpu
