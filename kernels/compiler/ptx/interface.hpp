// A module's kernels and variables, in the names and types of its source.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "kernels/compiler/ptx/module.hpp"
#include "kernels/compiler/ptx/signature.hpp"

namespace warpwalk::ptx {

// The numbers that the PTX gives the user's own files, in the order of Trace::files.
struct UserFiles {
  std::vector<std::uint32_t> numbers;

  [[nodiscard]] bool has(std::uint32_t number) const { return place(number, 1).has_value(); }

  // Nothing for a library's file or for line 0.
  [[nodiscard]] std::optional<Place> place(std::uint32_t number, std::uint32_t line) const;
};

KernelSignature signature_of(const Module& module, const Function& kernel, const UserFiles& files);

// In source order.
std::vector<KernelSignature> kernels_of(const Module& module, const UserFiles& files);

// Named only if it is the user's. Addresses within its initial value are left as zeros.
Array array_of(const Module& module, const Variable& variable, const UserFiles& files);

// The user's __device__ and __constant__ variables.
std::vector<ModuleVariable> variables_of(const Module& module, const UserFiles& files);

}  // namespace warpwalk::ptx
