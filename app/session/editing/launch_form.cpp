#include "app/session/editing/launch_form.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/session/editing/expected_fields.hpp"
#include "kernels/base/words.hpp"
#include "kernels/launch/spec/recipe.hpp"
#include "kernels/launch/spec/shell_line.hpp"
#include "messages/launch.hpp"

namespace warpwalk::editing {
namespace {

std::string value_of(const FormField& field) { return std::string(words::trim(field.value.text())); }

std::string type_named(const std::vector<spec::ArgumentOutline>& arguments, const std::string& name) {
  const auto found = std::ranges::find(arguments, name, &spec::ArgumentOutline::name);
  return found == arguments.end() ? "" : found->type;
}

}  // namespace

LaunchForm::LaunchForm(const spec::Outline& outline, const std::optional<ProgramChoice>& program)
    : kernels_(outline.kernels), variables_(outline.variables), is_program_(program.has_value()) {
  if (!kernels_.empty()) {
    const auto named = std::ranges::find(kernels_, outline.launch.kernel, &spec::KernelOutline::name);
    if (named != kernels_.end()) kernel_ = static_cast<std::size_t>(named - kernels_.begin());
    spec::LaunchSpec flags = outline.launch;
    if (flags.kernel.empty()) flags.kernel = kernels_.front().name;
    fill(flags);
  }
  if (!program) return;
  std::string line;
  for (const std::string& argument : program->arguments)
    line += (line.empty() ? "" : " ") + words::shell_word(argument);
  other_fields_ = {{"--", "Arguments", "for main(), optional", TextBuffer(line)}};
  choose_whole(program->whole || kernels_.empty());
}

void LaunchForm::choose_whole(bool whole) {
  if (whole == is_whole_ || other_fields_.empty()) return;
  is_whole_ = whole;
  fields.swap(other_fields_);
}

std::vector<std::string> LaunchForm::program_arguments() const {
  if (!is_program_) return {};
  return spec::shell_words((is_whole_ ? fields : other_fields_).front().value.text()).words;
}

void LaunchForm::fill(const spec::LaunchSpec& flags) {
  fields = {
      {"--kernel", "Kernel", kernels_.size() > 1 ? fmt::format("{} of {}", kernel_ + 1, kernels_.size()) : "",
       TextBuffer(flags.kernel)},
      {"--grid", "Grid", "blocks: x, y, z", TextBuffer(flags.grid)},
      {"--block", "Block", "threads: x, y, z", TextBuffer(flags.block)},
      {"--shared", "Shared memory", "dynamic, in bytes", TextBuffer(flags.shared)}};
  for (const spec::LaunchArgument& argument : flags.arguments) {
    const std::string name = argument.name;
    const std::string type = type_named(kernels_[kernel_].arguments, name);
    fields.push_back(
        {"--arg", name, type.empty() ? type_named(variables_, name) : type, TextBuffer(argument.value)});
  }
  for (const spec::ArgumentOutline& variable : variables_) {
    const auto sets_it = [&](const spec::LaunchArgument& argument) {
      return spec::is_within(argument.name, variable.name);
    };
    if (std::ranges::none_of(flags.arguments, sets_it))
      fields.push_back({"--arg", variable.name, variable.type + ", optional"});
  }
  std::ranges::move(expected_fields(kernels_[kernel_], flags.expected), std::back_inserter(fields));
}

void LaunchForm::turn_kernel(std::ptrdiff_t step) {
  const std::ptrdiff_t count = std::ssize(kernels_) + (is_program_ ? 1 : 0);
  if (count < 2) return;
  const std::ptrdiff_t from = is_whole_ ? count - 1 : static_cast<std::ptrdiff_t>(kernel_);
  const auto to = static_cast<std::size_t>((from + (step % count) + count) % count);
  choose_whole(to == kernels_.size());
  if (is_whole_ || std::exchange(kernel_, to) == to) return;
  const spec::KernelOutline& kernel = kernels_[kernel_];
  fill(kernel.needs_template_arguments() ? spec::LaunchSpec{kernel.name}
                                         : complete_launch(kernel, variables_, {}));
}

spec::LaunchSpec LaunchForm::flags() const {
  if (fields.empty() || is_whole_) return {};
  spec::LaunchSpec flags{value_of(fields[0]), value_of(fields[1]), value_of(fields[2]), value_of(fields[3])};
  for (const FormField& field : fields) {
    if (field.flag == "--arg" && !value_of(field).empty())
      flags.arguments.push_back({field.name, value_of(field)});
  }
  flags.expected = expected_in(fields);
  return flags;
}

std::optional<std::size_t> LaunchForm::blame(const std::vector<Diagnostic>& errors) {
  std::optional<std::size_t> first;
  for (std::size_t k = 0; k < fields.size(); ++k) {
    FormField& field = fields[k];
    field.error.clear();
    for (const Diagnostic& error : errors) {
      const Message& said = error.message;
      if (said.arguments.empty()) continue;
      const spec::InputValue given{field.flag == "--arg" ? field.name : field.flag, value_of(field)};
      const Message& cause = said.arguments.back();
      if (said == given.quoting(cause)) field.error = cause.text({FrontEndKind::window});
    }
    if (k == 0 && !errors.empty() && value_of(field).ends_with("<...>"))
      field.error = msg::template_in_form().text();
    if (!field.error.empty() && !first) first = k;
  }
  return first;
}

}  // namespace warpwalk::editing
