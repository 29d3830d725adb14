#include "visualizer/editor/launch_form.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/launch/spec/words.hpp"

namespace warpwalk {
namespace {

std::string value_of(const FormField& field) { return std::string(words::trim(field.value.text())); }

std::string type_named(const std::vector<ArgumentOutline>& arguments, const std::string& name) {
  const auto found = std::ranges::find(arguments, name, &ArgumentOutline::name);
  return found == arguments.end() ? "" : found->type;
}

}  // namespace

LaunchForm::LaunchForm(const Outline& outline) : kernels_(outline.kernels), variables_(outline.variables) {
  if (kernels_.empty()) return;
  const auto named = std::ranges::find(kernels_, outline.launch.kernel, &KernelOutline::name);
  if (named != kernels_.end()) kernel_ = static_cast<std::size_t>(named - kernels_.begin());
  LaunchFlags flags = outline.launch;
  if (flags.kernel.empty()) flags.kernel = kernels_.front().name;
  fill(flags);
}

void LaunchForm::fill(const LaunchFlags& flags) {
  fields = {
      {"--kernel", "Kernel", kernels_.size() > 1 ? fmt::format("{} of {}", kernel_ + 1, kernels_.size()) : "",
       TextBuffer(flags.kernel)},
      {"--grid", "Grid", "blocks: x, y, z", TextBuffer(flags.grid)},
      {"--block", "Block", "threads: x, y, z", TextBuffer(flags.block)},
      {"--shared", "Shared memory", "dynamic, in bytes", TextBuffer(flags.shared)}};
  for (const std::string& argument : flags.arguments) {
    const std::string name = argument_name(argument);
    const std::string type = type_named(kernels_[kernel_].arguments, name);
    fields.push_back({"--arg", name, type.empty() ? type_named(variables_, name) : type,
                      TextBuffer(argument_value(argument))});
  }
  for (const ArgumentOutline& variable : variables_) {
    const auto sets_it = [&](const std::string& argument) {
      return is_within(argument_name(argument), variable.name);
    };
    if (std::ranges::none_of(flags.arguments, sets_it))
      fields.push_back({"--arg", variable.name, variable.type + ", optional"});
  }
}

void LaunchForm::turn_kernel(std::ptrdiff_t step) {
  const std::ptrdiff_t count = std::ssize(kernels_);
  if (count < 2) return;
  kernel_ = static_cast<std::size_t>((static_cast<std::ptrdiff_t>(kernel_) + (step % count) + count) % count);
  const KernelOutline& kernel = kernels_[kernel_];
  fill(kernel.needs_template_arguments() ? LaunchFlags{kernel.name}
                                         : complete_launch(kernel, variables_, {}));
}

LaunchFlags LaunchForm::flags() const {
  if (fields.empty()) return {};
  LaunchFlags flags{value_of(fields[0]), value_of(fields[1]), value_of(fields[2]), value_of(fields[3])};
  for (const FormField& field : fields) {
    if (field.flag == "--arg" && !value_of(field).empty())
      flags.arguments.push_back(field.name + "=" + value_of(field));
  }
  return flags;
}

std::optional<std::size_t> LaunchForm::blame(const std::vector<Diagnostic>& errors) {
  std::optional<std::size_t> first;
  for (std::size_t k = 0; k < fields.size(); ++k) {
    FormField& field = fields[k];
    field.error.clear();
    const std::string quotation =
        fmt::format("{} {}{}: ", field.flag, field.flag == "--arg" ? field.name + "=" : "",
                    words::shortened(value_of(field)));
    for (const Diagnostic& error : errors) {
      if (error.message.starts_with(quotation)) field.error = error.message.substr(quotation.size());
    }
    if (k == 0 && !errors.empty() && value_of(field).ends_with("<...>"))
      field.error = "this is a template; put its arguments in place of the dots";
    if (!field.error.empty() && !first) first = k;
  }
  return first;
}

}  // namespace warpwalk
