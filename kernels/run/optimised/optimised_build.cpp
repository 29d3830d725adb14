#include "kernels/run/optimised/optimised_build.hpp"

#include <algorithm>

#include "kernels/compiler/ptx/module.hpp"
#include "kernels/compiler/source/compile.hpp"
#include "kernels/compiler/text.hpp"
#include "kernels/devices/launch_limits.hpp"
#include "kernels/run/cuda_limits.hpp"
#include "kernels/run/occupancy.hpp"
#include "messages/devices.hpp"

namespace warpwalk::optimised {
namespace {

// A thread has at most 255 registers, and a block of every card 65,536.
constexpr std::uint64_t threads_that_always_fit = 256;

// However it is laid out. Optimising only ever drops variables.
std::uint64_t most_bytes_in(ptx::StateSpace space, const ptx::Variable& variable) {
  return variable.space == space ? variable.size + variable.alignment - 1 : 0;
}

std::uint64_t most_shared_bytes_of(const ptx::Function& function) {
  std::uint64_t bytes = 0;
  for (const ptx::Variable& variable : function.variables)
    bytes += most_bytes_in(ptx::StateSpace::shared, variable);
  return bytes;
}

}  // namespace

OptimisedBuild::OptimisedBuild(const run::Code& debug, const devices::Device& device,
                               std::function<compiler::Compiled()> compile)
    : debug_(debug), device_(device), compile_(std::move(compile)) {
  for (const auto& [symbol, variable] : debug.module->variables)
    common_shared_bytes_ += most_bytes_in(ptx::StateSpace::shared, variable);
  for (const auto& [symbol, function] : debug.module->functions)
    common_shared_bytes_ += function.is_kernel ? 0 : most_shared_bytes_of(function);
}

void OptimisedBuild::check_file() {
  std::uint64_t constants = 0;
  for (const auto& [symbol, variable] : debug_.module->variables)
    constants += most_bytes_in(ptx::StateSpace::constant, variable);
  // Only inline PTX gets past the compiler unchecked. A false match costs time, and changes no result.
  const auto may_have_asm = [](const SourceFile& file) { return compiler::contains(file.text, "asm"); };
  if (constants > run::most_constant_bytes || std::ranges::any_of(debug_.compiled.files, may_have_asm))
    assembly();
}

const compiler::KernelResources& OptimisedBuild::resources(const std::string& symbol) {
  const auto found = assembly().kernels.find(compiler::symbol_in_any_build(symbol));
  if (found == assembly_->kernels.end()) refuse(symbol, msg::kernel_optimised_away());
  return found->second;
}

bool OptimisedBuild::has_shared_room(const std::string& symbol, std::uint64_t dynamic_bytes,
                                     std::uint64_t limit) {
  if (dynamic_bytes > limit) return false;
  const std::uint64_t at_most =
      common_shared_bytes_ + most_shared_bytes_of(debug_.module->functions.at(symbol));
  return at_most + dynamic_bytes <= limit || resources(symbol).shared_bytes + dynamic_bytes <= limit;
}

std::optional<Message> OptimisedBuild::register_refusal(const std::string& symbol, std::uint64_t threads) {
  if (threads <= threads_that_always_fit) return std::nullopt;
  const compiler::KernelResources& kernel = resources(symbol);
  const std::uint64_t most = threads_with_registers(run::limits_of(device_), kernel);
  if (threads <= most) return std::nullopt;
  return msg::register_limit(kernel.registers, most, threads);
}

void OptimisedBuild::refuse(const std::string& symbol, const Cause& problem) const {
  run::refuse_at(debug_, symbol, problem);
}

const source::Assembly& OptimisedBuild::assembly() {
  if (assembly_) return *assembly_;
  const compiler::Compiled optimised = compile_();
  source::Assembly assembly = source::assemble(optimised.ptx, run::limits_of(device_).architecture);
  source::refuse_errors(assembly, optimised);
  run::check_constants(debug_, assembly.excess_constants);
  for (const auto& [symbol, kernel] : std::exchange(assembly.kernels, {}))
    assembly.kernels[compiler::symbol_in_any_build(symbol)] = kernel;
  return assembly_.emplace(std::move(assembly));
}

void check_launches(const run::Plan& plan, compiler::CompileRequest request, const devices::Device& device) {
  const run::Code& code = *plan.code;
  request.build = compiler::Build::optimised;
  request.architecture = code.compiled.architecture;
  OptimisedBuild optimised(code, device, [&] { return source::compile(request); });
  optimised.check_file();
  for (const run::PlannedLaunch& launch : plan.launches) {
    const auto& [symbol, config] = launch;
    const bool has_room = optimised.has_shared_room(symbol, config.shared_bytes, devices::max_shared_bytes);
    run::check_launch(code, launch, has_room ? 0 : optimised.resources(symbol).shared_bytes);
    const std::string& name = std::ranges::find(code.kernels, symbol, &ptx::KernelSignature::symbol)->name;
    const std::uint64_t threads = config.block.count();
    if (const auto refusal = optimised.register_refusal(symbol, threads))
      optimised.refuse(symbol, msg::too_few_registers(name, *refusal, threads));
  }
}

}  // namespace warpwalk::optimised
