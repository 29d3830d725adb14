// What NVIDIA's assembler says of PTX: the resources that its kernels need, and what it refuses. Needs no
// GPU.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/compiler/kernel_code.hpp"

namespace warpwalk::source {

struct AssemblyError {
  int line = 0;  // Of the PTX; 0 for none.
  std::string message;
};

struct Assembly {
  std::map<std::string, compiler::KernelResources> kernels;  // By symbol.
  std::uint64_t excess_constants = 0;  // The bytes of all constants, if CUDA allows fewer.
  std::vector<AssemblyError> errors;   // Other than those two excesses.
};

// For a card of this compute capability (90 for 9.0), or the first after it that has the PTX's instructions.
// Results are cached on disk by content. Throws InputError if ptxas cannot be run.
Assembly assemble(const std::string& ptx, int card);

// Throws InputError for the first of its errors, at the user's line.
void refuse_errors(const Assembly& assembly, const compiler::Compiled& assembled);

// "ptxas" or "nvdisasm". None if it is not installed.
std::optional<std::filesystem::path> find_assembly_tool(std::string_view name);

// As Platform::assemble. What a missing tool would give is left out. Results are cached on disk by content.
// Throws InputError if the card lacks an instruction.
void assemble_kernels(const compiler::Compiled& optimised, int card,
                      std::map<std::string, compiler::KernelCode>& kernels);

}  // namespace warpwalk::source
