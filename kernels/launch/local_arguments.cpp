#include "kernels/launch/local_arguments.hpp"

#include <optional>

#include "kernels/base/language.hpp"
#include "kernels/base/words.hpp"
#include "kernels/compiler/compilation.hpp"
#include "messages/launch.hpp"

namespace warpwalk::launch {
namespace {

constexpr std::int64_t most_local_bytes = std::int64_t{48} * 1024;

std::optional<std::int64_t> local_length(const spec::Formula& value, const spec::NamedValues& names) {
  if (value.kind != spec::Formula::Kind::call || value.text != "local" || value.items.size() != 1)
    return std::nullopt;
  return to_integer(evaluate(value.items[0], names));
}

}  // namespace

std::vector<std::string> local_size_defines(const spec::Recipe& recipe, const spec::NamedValues& names) {
  std::vector<std::string> defines;
  if (language_of(recipe.source) != Language::opencl) return defines;
  for (const spec::RecipeLaunch& launch : recipe.launches) {
    const auto add = [&](const std::string& argument, const std::string& text) {
      try {
        const std::int64_t amount = local_length(spec::parse_formula(text), names).value_or(0);
        if (amount < 1 || amount > most_local_bytes || (!argument.empty() && !words::is_name(argument)))
          return;
        const compiler::LocalSize size{words::is_name(launch.kernel.text) ? launch.kernel.text : "", argument,
                                       amount};
        defines.push_back(define_for(size));
      } catch (const InputError&) {
        return;  // Binding the arguments reports it.
      }
    };
    for (const spec::InputValue& argument : launch.arguments) {
      if (argument.text.find("local") != std::string::npos) add(argument.name, argument.text);
    }
    if (!launch.shared.text.empty()) add("", "local(" + launch.shared.text + ")");
  }
  return defines;
}

std::uint64_t local_argument_length(const ptx::ParameterPart& part, const spec::Formula& value,
                                    const spec::NamedValues& names) {
  const std::optional<std::int64_t> length = local_length(value, names);
  if (!length) throw InputError(msg::local_needs_length(part.name));
  const std::int64_t most = most_local_bytes / part.pointee.size;
  if (*length < 1 || *length > most)
    throw InputError(msg::bad_local_length(most, part.pointee.name, *length));
  return static_cast<std::uint64_t>(*length);
}

}  // namespace warpwalk::launch
