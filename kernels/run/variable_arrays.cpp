#include "kernels/run/variable_arrays.hpp"

#include <algorithm>

#include "kernels/compiler/kernel_code.hpp"
#include "kernels/run/launching.hpp"
#include "messages/devices.hpp"

namespace warpwalk::run {

Address VariableArrays::locate(const lower::Context& context, const ptx::Variable& variable) {
  std::vector<Array>& arrays = *arrays_;
  const auto [entry, is_new] = indices_.try_emplace(variable.name, arrays.size());
  const std::size_t index = entry->second;
  if (index + first_device_region >= first_launch_region) throw InputError(msg::too_many_arrays());
  if (is_new) {
    const auto given = std::ranges::find(
        plan_->variables, compiler::symbol_in_any_build(variable.name),
        [](const ptx::ModuleVariable& each) { return compiler::symbol_in_any_build(each.symbol); });
    const bool is_given = given != plan_->variables.end();
    arrays.push_back(is_given ? given->array : array_of(context.module, variable, context.files));
    if (!is_given) {
      Bytes initial = arrays[index].initial.bytes;  // Relocating may add arrays.
      relocate(context, variable, initial);
      arrays[index].initial.bytes = std::move(initial);
    }
  }
  return address_in(first_device_region + static_cast<unsigned>(index));
}

}  // namespace warpwalk::run
