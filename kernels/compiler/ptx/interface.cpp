#include "kernels/compiler/ptx/interface.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/base/language.hpp"
#include "kernels/base/memory_size.hpp"
#include "kernels/compiler/ptx/source_types.hpp"

namespace warpwalk::ptx {
namespace {

bool is_users(const DebugEntry* entry, const UserFiles& files) {
  return entry != nullptr && files.has(entry->file);
}

// The compiler writes "fold<Larger,64>".
std::string with_spaced_commas(const std::string& name) {
  std::string text;
  for (const char c : name) {
    if (c == ' ' && text.ends_with(' ')) continue;
    text += c;
    if (c == ',') text += ' ';
  }
  return text;
}

}  // namespace

std::optional<Place> UserFiles::place(std::uint32_t number, std::uint32_t line) const {
  const auto found = std::ranges::find(numbers, number);
  if (number == 0 || line == 0 || found == numbers.end()) return std::nullopt;
  return Place{static_cast<std::uint32_t>(found - numbers.begin()), line};
}

KernelSignature signature_of(const Module& module, const Function& kernel, const UserFiles& files) {
  KernelSignature signature{.symbol = kernel.name, .name = kernel.name, .declared = {0, 1}};
  if (!kernel.sets_block_size) signature.required_block = kernel.required_block;
  std::vector<const DebugEntry*> described;
  if (const DebugEntry* entry = module.debug.find(kernel.name)) {
    signature.name = with_spaced_commas(entry->name);
    signature.declared = files.place(entry->file, entry->line).value_or(signature.declared);
    for (const std::uint32_t child : entry->children) {
      if (module.debug.at(child).tag == Tag::parameter) described.push_back(&module.debug.at(child));
    }
  }
  const SourceTypes types(module.debug);
  for (std::uint32_t k = 0; k < kernel.parameter_count; ++k) {
    const Variable& declared = kernel.parameter(k);
    Parameter parameter{.name = fmt::format("arg{}", k + 1),
                        .size = static_cast<std::uint32_t>(declared.size)};
    if (k < described.size()) {
      // The members of a parameter pack share one name.
      const bool taken = std::ranges::count(described, described[k]->name, &DebugEntry::name) > 1;
      if (!described[k]->name.empty() && !taken) parameter.name = described[k]->name;
      parameter.type_name = types.name(described[k]->type);
      if (parameter.name.starts_with(local_argument_prefix)) {
        parameter.name.erase(0, local_argument_prefix.size());
        parameter.type_name.insert(0, "__local ");
      }
      parameter.parts = types.parts(described[k]->type, parameter.name);
    } else {
      parameter.type_name = name_of(declared.type);
      parameter.parts = {{.name = parameter.name, .scalar = scalar_of(declared.type)}};
    }
    signature.parameters.push_back(std::move(parameter));
  }
  return signature;
}

std::vector<KernelSignature> kernels_of(const Module& module, const UserFiles& files) {
  std::vector<KernelSignature> kernels;
  for (const auto& [name, function] : module.functions) {
    // CUB brings an empty kernel of its own.
    if (function.is_kernel && function.defined && is_users(module.debug.find(name), files)) {
      kernels.push_back(signature_of(module, function, files));
    }
  }
  std::ranges::stable_sort(kernels, {}, &KernelSignature::declared);
  return kernels;
}

Array array_of(const Module& module, const Variable& variable, const UserFiles& files) {
  const DebugEntry* entry = module.debug.find(variable.name);
  Array array = SourceTypes(module.debug).array(entry != nullptr ? entry->type : no_index, variable.size);
  if (is_users(entry, files)) array.name = entry->name;
  if (variable.space == StateSpace::shared) {
    array.space = Space::shared;
    return array;
  }
  array.space = variable.space == StateSpace::constant ? Space::constant : Space::global;
  array.initial.bytes = variable.initial;
  array.initial.bytes.resize(memory_size(variable.size));
  return array;
}

std::vector<ModuleVariable> variables_of(const Module& module, const UserFiles& files) {
  std::vector<ModuleVariable> variables;
  for (const auto& [name, variable] : module.variables) {
    if (variable.space != StateSpace::shared && !variable.external &&
        is_users(module.debug.find(name), files)) {
      variables.push_back({name, array_of(module, variable, files)});
    }
  }
  return variables;
}

}  // namespace warpwalk::ptx
