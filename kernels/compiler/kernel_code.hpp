// A kernel's optimised build, as the compiler and the assembler leave it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kernels/trace/kernel.hpp"

namespace warpwalk::compiler {

struct KernelResources {
  std::uint32_t registers = 0;  // A thread's.
  std::uint32_t barriers = 0;
  std::uint64_t shared_bytes = 0;  // Static. It may be more than CUDA allows.
  std::uint64_t stack_bytes = 0;
  std::uint64_t spill_store_bytes = 0;
  std::uint64_t spill_load_bytes = 0;

  bool operator==(const KernelResources&) const = default;
};

// An instruction, or a label, which ends in a colon: "@P0 BRA .L_x_3", ".L_x_3:".
struct CodeLine {
  std::string text;
  Place place;  // The innermost line of the user's that it comes from. Line 0 for none.

  bool operator==(const CodeLine&) const = default;
};

struct KernelCode {
  std::string name;
  int architecture = 0;    // 90 for sm_90.
  bool optimised = true;   // Else only a debug build could be had.
  bool assembled = false;  // Without ptxas there is no SASS, and no register count.
  KernelResources resources;
  std::vector<CodeLine> ptx;
  std::vector<CodeLine> sass;

  bool operator==(const KernelCode&) const = default;
};

}  // namespace warpwalk::compiler
