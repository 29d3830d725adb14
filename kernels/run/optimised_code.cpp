#include "kernels/run/optimised_code.hpp"

#include <algorithm>

#include "kernels/compiler/kernel_code.hpp"
#include "kernels/run/launching.hpp"
#include "messages/devices.hpp"

namespace warpwalk::run {
namespace {

template <typename Map>
auto find_in_any_build(const Map& by_symbol, const std::string& symbol) {
  return std::ranges::find(by_symbol, compiler::symbol_in_any_build(symbol),
                           [](const auto& entry) { return compiler::symbol_in_any_build(entry.first); });
}

}  // namespace

OptimisedCode::OptimisedCode(const Code& debug, compiler::Compiled compiled)
    : debug_(&debug), compiled_(std::move(compiled)), module_(ptx::parse(compiled_.ptx)) {
  // Each build lists only the headers that its code comes from.
  std::vector<std::uint32_t> numbers;
  for (const SourceFile& file : debug.compiled.files) {
    const auto found = std::ranges::find(compiled_.files, file);
    const auto index = static_cast<std::size_t>(found - compiled_.files.begin());
    numbers.push_back(found == compiled_.files.end() ? 0 : compiled_.file_numbers[index]);
  }
  compiled_.files = debug.compiled.files;
  compiled_.file_numbers = std::move(numbers);
}

OptimisedKernel OptimisedCode::lower(const KernelSetting& setting,
                                     std::optional<lower::GridSample> sample) const {
  const auto function = find_in_any_build(module_.functions, setting.symbol);
  if (function == module_.functions.end()) throw InputError(msg::kernel_optimised_away());
  OptimisedKernel kernel{function->first};
  lower::Context context{.module = module_,
                         .files = {compiled_.file_numbers},
                         .grid_workspace = setting.grid_workspace,
                         .stack_limit = setting.stack_limit,
                         .sample = sample};
  for (const SourceFile& file : compiled_.files) context.file_names.push_back(file.name);
  std::map<std::string, std::uint32_t> added;
  context.locate = [&](const ptx::Variable& variable) {
    // Each build numbers its literals in its own way.
    const auto traced = find_in_any_build(setting.variables, variable.name);
    if (traced != setting.variables.end() && !variable.name.starts_with('$'))
      return address_in(first_device_region + traced->second);
    const auto [entry, is_new] = added.try_emplace(variable.name, kernel.more_arrays.size());
    const unsigned region = first_device_region + setting.array_count + entry->second;
    if (region >= first_launch_region) throw InputError(msg::too_many_arrays());
    if (is_new) {
      kernel.more_arrays.emplace_back();
      Array array = array_of(module_, variable, context.files);
      relocate(context, variable, array.initial.bytes);  // It may add arrays.
      kernel.more_arrays[entry->second] = std::move(array);
    }
    return address_in(region);
  };
  kernel.program = lower_optimised(context, function->second);
  return kernel;
}

// Dynamic shared memory may have several.
std::vector<std::string> OptimisedCode::names_of(const lower::PlacedArray& shared) const {
  const ptx::Module& debug = *debug_->module;
  const auto own = find_in_any_build(debug.variables, shared.symbol);
  std::vector<std::string> names;
  for (auto entry = debug.variables.begin(); entry != debug.variables.end(); ++entry) {
    const ptx::Variable& variable = entry->second;
    if (entry == own || (shared.dynamic && variable.external && variable.space == ptx::StateSpace::shared))
      names.push_back(array_of(debug, variable, {debug_->compiled.file_numbers}).name);
  }
  return names;
}

}  // namespace warpwalk::run
