// An instruction, decoded once for the interpreter. Its operands are rows of a warp's register file.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "kernels/lower/program.hpp"
#include "kernels/trace/records.hpp"

namespace warpwalk::cpu {

struct Op;

// Computes one instruction for some lanes. A register may hold anything above the width that was written.
using Handler = void (*)(const Op& op, LaneValues* registers, LaneMask lanes);

// What a handler's modifiers ask for.
struct Settings {
  lower::Type type = lower::Type::b32;
  lower::Type source_type = lower::Type::b32;
  bool flush = false;
  bool saturate = false;
  bool rectify = false;
  bool to_integer = false;
  int rounding = 0;            // As <cfenv> names it.
  std::uint8_t relations = 0;  // Of a comparison: which outcomes make it true.
  Bits truth = 1;              // And what it then gives.
};

struct Op {
  Handler run = nullptr;    // For a compute instruction.
  Handler inner = nullptr;  // What is called once the rounding mode is set, or overflow looked for.
  lower::Action action = lower::Action::compute;
  std::array<std::uint32_t, 4> results{};
  std::array<std::uint32_t, 4> inputs{};
  std::uint32_t address = 0;
  Settings settings;
  std::uint32_t meeting_kind = 0;
  const lower::Instruction* source = nullptr;
};

struct Decoded {
  std::vector<Op> ops;
  std::vector<Bits> constants;  // Their rows follow those of the registers.
};

// The kernel's arguments become constants. Throws InputError for an instruction that the interpreter lacks.
Decoded decode(const lower::Program& program, const LaunchConfig& config);

// Each gives null for an instruction that it does not have.
Handler integer_handler(const lower::Instruction& instruction);
Handler bit_handler(const lower::Instruction& instruction);
Handler floating_handler(const lower::Instruction& instruction);
Handler comparison_handler(const lower::Instruction& instruction, Settings& settings);
Handler conversion_handler(const lower::Instruction& instruction);

}  // namespace warpwalk::cpu
