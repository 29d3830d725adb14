// CUDA's limits apply to the optimised build that a user would run, not to the debug build that is traced.
// It is made only when the debug build leaves an answer in doubt, which for most code is never.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "kernels/base/error.hpp"
#include "kernels/compiler/source/ptxas.hpp"
#include "kernels/devices/device.hpp"
#include "kernels/run/plan.hpp"

namespace warpwalk::optimised {

// Kernels go by their symbols in the debug build. Everything here throws InputError if ptxas refuses the
// file.
class OptimisedBuild {
 public:
  // Keeps references to `debug` and `device`. `compile` must give PTX with line numbers.
  OptimisedBuild(const run::Code& debug, const devices::Device& device,
                 std::function<compiler::Compiled()> compile);

  // For too much constant memory, and for inline PTX that does not assemble.
  void check_file();

  const compiler::KernelResources& resources(const std::string& symbol);

  // Whether its static shared memory and so much more come to at most `limit` bytes.
  bool has_shared_room(const std::string& symbol, std::uint64_t dynamic_bytes, std::uint64_t limit);

  // Why a block of so many threads has too few registers. None if it has enough.
  std::optional<Message> register_refusal(const std::string& symbol, std::uint64_t threads);

  // Throws InputError at the declaration of a kernel or variable, or else at the source.
  [[noreturn]] void refuse(const std::string& symbol, const Cause& problem) const;

 private:
  const source::Assembly& assembly();

  const run::Code& debug_;
  const devices::Device& device_;
  std::function<compiler::Compiled()> compile_;
  std::uint64_t common_shared_bytes_ = 0;  // Declared outside kernels, where any of them may reach it.
  std::optional<source::Assembly> assembly_;
};

// Refuses a plan that CUDA would refuse to build or to launch.
// `request` is the one that the plan's code was compiled from. Throws InputError.
void check_launches(const run::Plan& plan, compiler::CompileRequest request, const devices::Device& device);

}  // namespace warpwalk::optimised
