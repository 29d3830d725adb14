// The device code of a program's source files: its kernels, lowered when first used, and its variables.
#pragma once

#include <driver_types.h>

#include <map>
#include <string>

#include "kernels/programs/program_build.hpp"
#include "kernels/programs/program_memory.hpp"
#include "kernels/run/launching.hpp"
#include "kernels/run/optimised/optimised_build.hpp"
#include "kernels/run/optimised_code.hpp"

namespace warpwalk::programs {

struct LoadedModule {
  run::Code code;
  std::optional<lower::Context> context;
  std::map<std::string, std::uint32_t> arrays;  // Of its variables, by symbol.
  std::optional<optimised::OptimisedBuild> optimised;
  std::map<int, run::OptimisedCode> optimised_code;  // By architecture.
  std::size_t number = 0;                            // In the order of loading.
  bool may_wait_for_grid = false;
};

struct RegisteredKernel {
  LoadedModule* module = nullptr;
  const ptx::Function* function = nullptr;
  std::optional<ptx::KernelSignature> signature;
  // By whether the launch is cooperative, and by the limit on the stack.
  std::map<std::pair<bool, std::uint64_t>, lower::Program> programs;
  bool is_users = true;
  std::optional<std::uint64_t> most_dynamic_shared;  // If the program has set it.
  int carveout = cudaSharedmemCarveoutDefault;
};

// Modules, kernels and variables go by the addresses that the program registers them with.
class Modules {
 public:
  Modules(const BuiltProgram& program, const devices::Device& device, ProgramMemory& memory)
      : program_(program), device_(device), memory_(memory) {}

  // Throws InputError for code that CUDA's assembler would refuse.
  void load(std::uint64_t handle, const std::string& ptx);
  void add_kernel(std::uint64_t module, std::uint64_t stub, const std::string& symbol);
  void add_variable(std::uint64_t module, std::uint64_t shadow, const std::string& symbol);
  std::uint32_t add_managed_variable(std::uint64_t module, const std::string& symbol);
  // Once all of it is registered. Throws InputError if a kernel calls a function that is not there.
  void check(std::uint64_t handle);

  // These throw Failure for an address that was not registered.
  RegisteredKernel& kernel(std::uint64_t stub);
  std::uint32_t variable(std::uint64_t shadow);

  // Throws InputError for a kernel that cannot be traced.
  const lower::Program& lowered(RegisteredKernel& kernel, bool cooperative);

  // 0 for the architecture that nvcc takes by default. Throws InputError.
  const run::OptimisedCode& optimised_code(LoadedModule& module, int architecture);
  // Once it has been lowered.
  [[nodiscard]] run::KernelSetting setting_of(const RegisteredKernel& kernel, bool cooperative) const;

  // For later launches. 0 for the default.
  void limit_stack(std::uint64_t bytes) { stack_limit_ = bytes; }

  // Gives the variables their initial values again, and the stack its default limit.
  void reset();

  // Spent on optimised builds, while the program waited.
  [[nodiscard]] double seconds_building() const { return seconds_building_; }

 private:
  compiler::Compiled build_optimised(const LoadedModule& module, int architecture);
  [[nodiscard]] Address workspace_address(bool cooperative) const;
  std::uint32_t locate(LoadedModule& module, const ptx::Variable& variable, MemoryKind kind);
  void initialise(LoadedModule& module, const ptx::Variable& variable, std::uint32_t array);

  const BuiltProgram& program_;
  const devices::Device& device_;
  ProgramMemory& memory_;
  std::map<std::uint64_t, LoadedModule> modules_;
  std::map<std::uint64_t, RegisteredKernel> kernels_;
  std::map<std::uint64_t, std::pair<LoadedModule*, std::string>> variables_;
  std::optional<std::uint32_t> grid_workspace_;
  std::uint64_t stack_limit_ = 0;
  double seconds_building_ = 0;
};

// The PTX in the fat binary at `address`. Empty if it has none.
std::string read_ptx(ProgramProcess& program, std::uint64_t address);

}  // namespace warpwalk::programs
