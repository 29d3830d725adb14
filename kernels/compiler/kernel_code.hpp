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

struct Compiled;

// What is private to a file has hashes of its path in its symbol, and may have a process's id. They are left
// out, so that two builds agree.
std::string symbol_in_any_build(std::string symbol);

// For a file's number in the PTX. Line 0 if the file is not the user's.
Place users_place(const Compiled& compiled, std::uint32_t file_number, std::uint32_t line);

// As CodeLine::place, for a line of the PTX.
Place origin_of_ptx_line(const Compiled& compiled, int ptx_line);

// All but what the assembler adds. The PTX is the kernel's, then that of each function that it calls.
KernelCode kernel_code(const Compiled& optimised, const std::string& symbol, std::string name,
                       int architecture);

}  // namespace warpwalk::compiler
