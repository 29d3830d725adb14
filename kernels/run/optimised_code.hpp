// An optimised build whose kernels run on the memory of a traced run.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "kernels/compiler/lower/lower.hpp"
#include "kernels/run/plan.hpp"

namespace warpwalk::run {

// What a traced run has laid out for a kernel.
struct KernelSetting {
  std::string symbol;  // In the debug build.
  std::uint32_t array_count = 0;
  std::map<std::string, std::uint32_t> variables;  // Their arrays, by symbol in the debug build.
  Address grid_workspace = 0;                      // These two as in lower::Context.
  std::uint32_t stack_limit = 0;
};

struct OptimisedKernel {
  std::string symbol;      // In this build.
  lower::Program program;  // Its places are in the debug build's files.
  // Tables and literals that only this build has. They follow the traced run's arrays.
  std::vector<Array> more_arrays;
};

class OptimisedCode {
 public:
  // Keeps a reference to `debug`. `compiled` must have line numbers. Throws InputError.
  OptimisedCode(const Code& debug, compiler::Compiled compiled);

  [[nodiscard]] const compiler::Compiled& compiled() const { return compiled_; }

  // Throws InputError if the kernel cannot be run.
  [[nodiscard]] OptimisedKernel lower(const KernelSetting& setting,
                                      std::optional<lower::GridSample> sample = std::nullopt) const;

  // What the user calls a shared array of this build.
  [[nodiscard]] std::vector<std::string> names_of(const lower::PlacedArray& shared) const;

 private:
  const Code* debug_;
  compiler::Compiled compiled_;
  ptx::Module module_;
};

}  // namespace warpwalk::run
