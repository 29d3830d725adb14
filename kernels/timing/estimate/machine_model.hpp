// What ptxas would make of each PTX instruction: how many machine instructions, and for which unit.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/compiler/kernel_code.hpp"
#include "kernels/devices/cpu/op.hpp"
#include "kernels/timing/estimate/card.hpp"
#include "kernels/timing/estimate/sass_loops.hpp"

namespace warpwalk::estimate {

// Each scheduler has its own.
enum class Pipe : std::uint8_t { none, logic, multiply, fp32, fp64, special };
constexpr std::size_t pipe_count = 6;

struct MachineOp {
  lower::Action action = lower::Action::compute;
  results::InstructionKind kind = results::InstructionKind::integer;
  Pipe pipe = Pipe::none;
  float slots = 1;     // Cycles of its scheduler. None if it is folded into another.
  float interval = 0;  // Cycles of its pipe.
  float latency = 0;
  std::uint8_t flops = 0;
  bool is_double = false;
  bool blocks = false;             // It has branches of its own, so its warp issues nothing else meanwhile.
  bool ends_region = false;        // No instruction is moved past it.
  bool is_read_only = false;       // A load that no store can affect.
  bool counts_loop = false;        // One copy serves all the iterations that are unrolled together.
  bool aggregates = false;         // An atomic that one lane makes for its warp.
  bool is_predicate = false;       // A branch around a few instructions, which are predicated instead.
  float skipped_slots = 0;         // Of those.
  std::uint32_t guard = no_index;  // The register that it is predicated on.
  std::uint32_t loop = no_index;   // The innermost.
  Place place;
};

struct Loop {
  std::uint32_t first = 0;
  std::uint32_t latch = 0;
  std::uint32_t unrolling = 1;  // By ptxas, beyond what the PTX has.
  LocalWords spills;            // In each iteration.
  // Integer registers that it writes, each with its size in bytes.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> counters;
};

struct MachineModel {
  MachineModel(const lower::Program& program, const cpu::Decoded& decoded, const compiler::KernelCode& code,
               const Card& card);

  std::vector<MachineOp> ops;       // By op.
  std::vector<Loop> loops;          // Inner ones come first.
  LocalWords spills;                // Outside inner loops.
  std::uint32_t spilled_words = 0;  // Of the stack.
  std::uint32_t registers = 0;
  float prologue_slots = 0;      // For reading arguments and indexes.
  bool depends_on_data = false;  // Some branch or address comes from global memory.
};

}  // namespace warpwalk::estimate
