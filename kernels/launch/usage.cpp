#include "kernels/launch/usage.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "kernels/base/mapped.hpp"
#include "kernels/base/words.hpp"
#include "kernels/launch/outliner.hpp"
#include "kernels/launch/spec/shell_line.hpp"

namespace warpwalk::launch {
namespace {

// The user's own values where there are any, and otherwise those that the window would start with.
spec::LaunchSpec completed_flags(const spec::RecipeLaunch& launch, const run::Code& code,
                                 const ptx::KernelSignature& kernel, const LaunchConfig& shape) {
  // As numbers, since a launch file's sizes have names in them.
  const auto sizes = [](const spec::InputValue& given, Dim3 size) {
    return given.text.empty() ? "" : fmt::format("{},{},{}", size.x, size.y, size.z);
  };
  spec::LaunchSpec given{"", sizes(launch.grid, shape.grid), sizes(launch.block, shape.block),
                         launch.shared.text};
  for (const spec::InputValue& argument : launch.arguments)
    given.arguments.push_back({argument.name, argument.text});
  const auto variables =
      mapped<spec::ArgumentOutline>(code.variables, [](const auto& each) { return each.array.name; });
  spec::LaunchSpec flags =
      complete_launch(outline_kernel(code, kernel, launch.kernel.text), variables, given);
  if (!launch.grid.text.empty()) flags.grid = launch.grid.text;
  if (!launch.block.text.empty()) flags.block = launch.block.text;
  return flags;
}

std::string example_command(const spec::Recipe& recipe, const spec::LaunchSpec& flags) {
  const std::string line = spec::launch_line(flags);
  return recipe.command + (line.empty() ? "" : " ") + line;
}

std::string example_object(const spec::Recipe& recipe, const spec::RecipeLaunch& launch,
                           const spec::LaunchSpec& flags) {
  std::vector<std::string> members;
  std::vector<spec::LaunchArgument> listed = flags.arguments;
  std::erase_if(listed, [&](const spec::LaunchArgument& argument) {
    const auto is_in = [&](const auto& items) {
      return std::ranges::any_of(items, [&](const auto& item) { return item.name == argument.name; });
    };
    const bool is_implied =
        is_in(recipe.buffers) || is_in(recipe.derived) || is_in(recipe.description.settings);
    return is_implied && !is_in(launch.arguments);
  });
  for (spec::LaunchArgument argument : listed) {
    // Unlike a flag, one of "args" cannot size another.
    for (const spec::LaunchArgument& size : listed) {
      if (argument.value.ends_with("(" + size.name + ")") &&
          std::ranges::count(launch.arguments, argument.name, &spec::InputValue::name) == 0)
        argument.value.replace(argument.value.size() - size.name.size() - 1, size.name.size(), size.value);
    }
    members.push_back(fmt::format(R"("{}": "{}")", argument.name, argument.value));
  }
  return fmt::format(R"("args": {{{}}})", fmt::join(members, ", "));
}

}  // namespace

std::string kernel_usage(const spec::Recipe& recipe, const spec::RecipeLaunch& launch, const run::Code& code,
                         const ptx::KernelSignature& kernel, const LaunchConfig& shape) {
  const auto declarations = mapped<std::string>(kernel.parameters, [](const ptx::Parameter& parameter) {
    std::string type = parameter.type_name;
    const std::size_t to_rows = type.find("(*)");
    return to_rows == std::string::npos ? type + " " + parameter.name
                                        : type.insert(to_rows + 2, parameter.name);
  });
  const spec::LaunchSpec flags = completed_flags(launch, code, kernel, shape);
  return fmt::format(
      "\nThe kernel is\n  {}({})\nTry\n  {}", kernel.name, fmt::join(declarations, ", "),
      recipe.from_flags() ? example_command(recipe, flags) : example_object(recipe, launch, flags));
}

}  // namespace warpwalk::launch
