#include "kernels/run/cuda_limits.hpp"

#include <algorithm>

#include "kernels/base/round_up.hpp"
#include "kernels/compiler/lower/kept_shared.hpp"
#include "kernels/devices/launch_limits.hpp"
#include "kernels/run/launching.hpp"
#include "messages/devices.hpp"
#include "messages/limits.hpp"

namespace warpwalk::run {
namespace {

constexpr std::uint64_t most_parameter_bytes = 32'764;

std::uint64_t size_in(ptx::StateSpace space, const ptx::Variable& variable) {
  return variable.space == space ? variable.size : 0;
}

std::uint64_t total_in(ptx::StateSpace space, const Code& code) {
  std::uint64_t bytes = 0;
  for (const auto& [symbol, variable] : code.module->variables) bytes += size_in(space, variable);
  return bytes;
}

// NVRTC refuses these itself.
void check_parameters(const Code& code, const ptx::KernelSignature& signature) {
  const ptx::Function& kernel = code.module->functions.at(signature.symbol);
  std::uint64_t bytes = 0;
  for (std::uint32_t k = 0; k < kernel.parameter_count; ++k)
    bytes = round_up(bytes, kernel.parameter(k).alignment) + kernel.parameter(k).size;
  if (bytes > most_parameter_bytes)
    refuse_at(code, signature.symbol, msg::parameters_too_large(signature.name, bytes, most_parameter_bytes));
}

// 0 if even all of the file's would fit.
std::uint64_t least_shared_bytes(const Code& code, const PlannedLaunch& launch) {
  if (total_in(ptx::StateSpace::shared, code) + launch.config.shared_bytes <= devices::max_shared_bytes)
    return 0;
  const lower::Context context =
      lowering_context(code, [](const ptx::Variable&) { return address_in(first_device_region); });
  return lower::kept_shared_bytes(lower_kernel(context, code.module->functions.at(launch.symbol)));
}

}  // namespace

void refuse_at(const Code& code, const std::string& symbol, const Cause& problem) {
  const ptx::DebugEntry* entry = code.module->debug.find(symbol);
  const ptx::UserFiles files{code.compiled.file_numbers};
  const Place place = entry != nullptr ? files.place(entry->file, entry->line).value_or(Place{}) : Place{};
  throw InputError(code.compiled.files.at(place.file).name, static_cast<int>(place.line), problem);
}

void check_constants(const Code& code, std::uint64_t bytes) {
  if (bytes <= most_constant_bytes) return;
  const auto largest = std::ranges::max_element(code.module->variables, {}, [](const auto& entry) {
    return size_in(ptx::StateSpace::constant, entry.second);
  });
  refuse_at(code, largest->first, msg::constants_too_large(bytes, most_constant_bytes));
}

void check_launch(const Code& code, const PlannedLaunch& launch, std::uint64_t static_shared_bytes) {
  const auto& [symbol, config] = launch;
  const std::string& name = std::ranges::find(code.kernels, symbol, &ptx::KernelSignature::symbol)->name;
  if (const std::uint64_t all = static_shared_bytes + config.shared_bytes; all > devices::max_shared_bytes) {
    refuse_at(code, symbol,
              msg::shared_too_large(name, all, static_shared_bytes, config.shared_bytes,
                                    devices::max_shared_bytes));
  }
  const std::uint64_t bound = code.module->functions.at(symbol).max_threads;
  if (bound != 0 && config.block.count() > bound)
    refuse_at(code, symbol, msg::beyond_launch_bounds(name, bound, config.block.count()));
}

void check_least_needs(const Plan& plan) {
  const Code& code = *plan.code;
  // The host may use any of them, so none is ever dropped.
  check_constants(code, total_in(ptx::StateSpace::constant, code));
  for (const ptx::KernelSignature& kernel : code.kernels) check_parameters(code, kernel);
  for (const PlannedLaunch& launch : plan.launches)
    check_launch(code, launch, least_shared_bytes(code, launch));
}

}  // namespace warpwalk::run
