#include "kernels/programs/modules.hpp"

#include <chrono>

#include "kernels/compiler/text.hpp"
#include "kernels/devices/launch_limits.hpp"
#include "kernels/programs/failure.hpp"
#include "messages/program_runs.hpp"

namespace warpwalk::programs {
namespace {

// Its size, then the count of the blocks that have arrived.
constexpr std::uint64_t grid_workspace_bytes = 8;

void check_static_shared(LoadedModule& module) {
  for (const auto& [symbol, function] : module.code.module->functions) {
    if (!function.is_kernel || !function.defined ||
        module.optimised->has_shared_room(symbol, 0, devices::max_shared_bytes))
      continue;
    module.optimised->refuse(symbol,
                             msg::static_shared_too_large(module.optimised->resources(symbol).shared_bytes,
                                                          devices::max_shared_bytes));
  }
}

}  // namespace

std::string read_ptx(ProgramProcess& program, std::uint64_t address) {
  constexpr std::uint64_t header_bytes = 16;
  constexpr Bits ptx_entry = 1;
  const Bytes header = program.read(address, header_bytes);
  const Bytes entries = program.read(address + read_bits(header, 6, 2), read_bits(header, 8, 8));
  for (std::uint64_t at = 0; at + header_bytes <= entries.size();) {
    const std::uint64_t start = at + read_bits(entries, at + 4, 4);
    const std::uint64_t end = start + read_bits(entries, at + 8, 8);
    require(at < end && end <= entries.size(), "nvcc made a fat binary of an unknown form");
    if (read_bits(entries, at, 2) == ptx_entry)
      return {entries.data() + start, std::find(entries.data() + start, entries.data() + end, 0)};
    at = end;
  }
  return "";
}

void Modules::load(std::uint64_t handle, const std::string& ptx) {
  const std::size_t number = modules_.size();
  LoadedModule& module = modules_[handle];
  module.number = number;
  compiler::Compiled compiled = device_code_of(ptx, program_.sources);
  compiled.warnings = program_.warnings;
  module.code = {std::move(compiled), std::make_shared<const ptx::Module>(ptx::parse(ptx))};
  module.code.facts = program_.facts;
  module.may_wait_for_grid = compiler::contains(ptx, "%envreg");
  module.context.emplace(lowering_context(module.code, [this, &module](const ptx::Variable& variable) {
    return address_in(first_device_region + locate(module, variable, MemoryKind::device));
  }));
  module.context->prints_asserts = true;
  module.optimised.emplace(module.code, device_, [this, &module] { return build_optimised(module, 0); });
  module.optimised->check_file();
  check_static_shared(module);
}

compiler::Compiled Modules::build_optimised(const LoadedModule& module, int architecture) {
  const auto start = std::chrono::steady_clock::now();
  compiler::Compiled optimised = optimised_device_code(program_, module.number, architecture);
  seconds_building_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return optimised;
}

const run::OptimisedCode& Modules::optimised_code(LoadedModule& module, int architecture) {
  if (!module.optimised_code.contains(architecture))
    module.optimised_code.try_emplace(architecture, module.code, build_optimised(module, architecture));
  return module.optimised_code.at(architecture);
}

run::KernelSetting Modules::setting_of(const RegisteredKernel& kernel, bool cooperative) const {
  return {kernel.function->name, memory_.count(), kernel.module->arrays, workspace_address(cooperative),
          static_cast<std::uint32_t>(stack_limit_)};
}

Address Modules::workspace_address(bool cooperative) const {
  return cooperative && grid_workspace_ ? address_in(first_device_region + *grid_workspace_) : 0;
}

void Modules::check(std::uint64_t handle) {
  LoadedModule& module = modules_.at(handle);
  const auto is_missing = [](const auto& entry) {
    return !entry.second.defined && (entry.first == "malloc" || entry.first.starts_with("_Z"));
  };
  // Lowering all of a library's kernels would take long, and most are never launched.
  if (std::ranges::none_of(module.code.module->functions, is_missing)) return;
  for (const ptx::KernelSignature& signature : kernels_of(*module.code.module, module.context->files)) {
    RegisteredKernel kernel{&module, &module.code.module->functions.at(signature.symbol)};
    lowered(kernel, module.may_wait_for_grid);
  }
}

void Modules::add_kernel(std::uint64_t module, std::uint64_t stub, const std::string& symbol) {
  LoadedModule& loaded = modules_.at(module);
  const auto& functions = loaded.code.module->functions;
  if (const auto found = functions.find(symbol); found != functions.end())
    kernels_.try_emplace(stub, &loaded, &found->second);
}

void Modules::add_variable(std::uint64_t module, std::uint64_t shadow, const std::string& symbol) {
  if (modules_.at(module).code.module->variables.contains(symbol))
    variables_.try_emplace(shadow, &modules_.at(module), symbol);
}

std::uint32_t Modules::add_managed_variable(std::uint64_t module, const std::string& symbol) {
  LoadedModule& loaded = modules_.at(module);
  return locate(loaded, loaded.code.module->variables.at(symbol), MemoryKind::managed);
}

RegisteredKernel& Modules::kernel(std::uint64_t stub) {
  const auto found = kernels_.find(stub);
  // CUDA takes any other address for a kernel's handle.
  expect(found != kernels_.end(), stub == 0 ? cudaErrorInvalidDeviceFunction : cudaErrorInvalidResourceHandle,
         Misuse::bad_pointer);
  RegisteredKernel& kernel = found->second;
  const lower::Context& context = *kernel.module->context;
  if (kernel.signature) return kernel;
  kernel.signature = ptx::signature_of(context.module, *kernel.function, context.files);
  const ptx::DebugEntry* entry = context.module.debug.find(kernel.function->name);
  kernel.is_users = entry != nullptr && context.files.has(entry->file);
  return kernel;
}

std::uint32_t Modules::variable(std::uint64_t shadow) {
  // A managed variable's name stands for its memory.
  const MemoryRange range = memory_.resolve(shadow, 0);
  if (range.kind == MemoryKind::managed && memory_[range.array].origin == Origin::variable)
    return range.array;
  const auto found = variables_.find(shadow);
  expect(found != variables_.end(), cudaErrorInvalidSymbol, Misuse::bad_pointer);
  const auto& [module, symbol] = found->second;
  return locate(*module, module->code.module->variables.at(symbol), MemoryKind::device);
}

const lower::Program& Modules::lowered(RegisteredKernel& kernel, bool cooperative) {
  const std::pair version{cooperative, stack_limit_};
  if (const auto found = kernel.programs.find(version); found != kernel.programs.end()) return found->second;
  if (cooperative && !grid_workspace_) {
    grid_workspace_ = memory_.add_variable(
        {.element = layout_of(Scalar::u32), .size = grid_workspace_bytes, .extents = {2}},
        MemoryKind::device);
    memory_.write({MemoryKind::device, *grid_workspace_, 0, grid_workspace_bytes},
                  {Bytes(grid_workspace_bytes)});
  }
  lower::Context& context = *kernel.module->context;
  context.grid_workspace = workspace_address(cooperative);
  context.stack_limit = stack_limit_;
  lower::Program program = lower_kernel(context, *kernel.function);
  for (Site& site : program.kernel.sites) site.in_library = site.in_library || !kernel.is_users;
  return kernel.programs.emplace(version, std::move(program)).first->second;
}

std::uint32_t Modules::locate(LoadedModule& module, const ptx::Variable& variable, MemoryKind kind) {
  if (const auto found = module.arrays.find(variable.name); found != module.arrays.end())
    return found->second;
  Array shape = array_of(module.context->module, variable, module.context->files);
  shape.initial = {};
  const std::uint32_t array = module.arrays[variable.name] = memory_.add_variable(std::move(shape), kind);
  initialise(module, variable, array);
  return array;
}

void Modules::initialise(LoadedModule& module, const ptx::Variable& variable, std::uint32_t array) {
  Bytes initial = variable.initial;
  initial.resize(variable.size);
  run::relocate(*module.context, variable, initial);
  memory_.write({memory_[array].kind, array, 0, variable.size}, {std::move(initial)});
}

void Modules::reset() {
  stack_limit_ = 0;
  for (auto& [handle, module] : modules_) {
    for (const auto& [symbol, array] : module.arrays)
      initialise(module, module.code.module->variables.at(symbol), array);
  }
}

}  // namespace warpwalk::programs
