#include "kernels/launch/spec/recipe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "kernels/base/words.hpp"
#include "messages/expected.hpp"
#include "messages/launch.hpp"

namespace warpwalk::spec {
namespace {

// A whole-number argument can size the rest: --arg n=1000 --arg x=iota(n).
bool is_whole_number(const InputValue& argument) {
  try {
    return words::is_name(argument.name) && (evaluate_integer(argument.text, {}), true);
  } catch (const InputError&) {
    return false;  // If it is anything else that is wrong, binding it to its parameter says so.
  }
}

}  // namespace

Message InputValue::quoting(const Message& cause) const {
  if (!file.empty()) return msg::in_key(name, text, cause);
  if (name.starts_with(expect_flag)) return msg::in_expected(name.substr(expect_flag.size()), text, cause);
  if (name.starts_with("--")) return msg::in_flag(name.substr(2), text, cause);
  return name.starts_with('-') ? msg::in_short_flag(name, text, cause) : msg::in_argument(name, text, cause);
}

void InputValue::fail(const Cause& message) const {
  if (file.empty()) throw FlagError(quoting(message));
  throw InputError(file, line, quoting(message));
}

Recipe recipe_from_flags(const Request& request, const Files& files) {
  Recipe recipe{&files};
  recipe.command = fmt::format("warpwalk {} {}", request.command, words::shell_word(request.input));
  for (const std::string& define : request.defines) recipe.command += " -D " + words::shell_word(define);
  for (const std::string& folder : request.include_folders)
    recipe.command += " -I " + words::shell_word(folder);
  recipe.source = request.input;
  recipe.source_name = request.input;
  recipe.description.title = recipe.source.filename().string();
  const LaunchSpec& flags = request.launch;
  RecipeLaunch launch{{"--kernel", flags.kernel},
                      {"--grid", flags.grid},
                      {"--block", flags.block},
                      {"--shared", flags.shared},
                      {}};
  for (const auto& [name, value] : flags.arguments) {
    const InputValue argument{name, value};
    if (std::ranges::count(launch.arguments, argument.name, &InputValue::name) != 0)
      argument.fail(msg::given_twice(argument.name));
    if (is_whole_number(argument)) recipe.derived.push_back(argument);
    launch.arguments.push_back(argument);
  }
  recipe.launches.push_back(launch);
  return recipe;
}

void add_expected_flags(const ExpectedSpec& flags, Recipe& recipe) {
  auto& [values, tolerance, against, reference] = recipe.expected;
  for (const LaunchArgument& given : flags.values) {
    std::erase_if(values, [&](const InputValue& value) { return value.name == given.name; });
    values.push_back({std::string(expect_flag) + given.name, given.value});
  }
  const auto take = [](InputValue& value, const char* flag, const std::string& text) {
    if (!text.empty() || value.name.empty()) value = {flag, text};
  };
  if (!flags.against.empty()) reference = {};
  take(tolerance, "--tolerance", flags.tolerance);
  take(against, "--against", flags.against);
  take(reference.kernel, "--against-kernel", flags.kernel);
  take(reference.grid, "--against-grid", flags.grid);
  take(reference.block, "--against-block", flags.block);
  if (!flags.tolerance.empty() && values.empty() && recipe.expected.reference_given() == nullptr)
    tolerance.fail(msg::tolerance_unused());
}

const InputValue* RecipeExpected::reference_given() const {
  for (const InputValue* value : {&against, &reference.kernel, &reference.grid, &reference.block}) {
    if (!value->text.empty()) return value;
  }
  return nullptr;
}

double read_margin(std::string_view text) {
  const std::optional<Number> number = parse_number(words::trim(text));
  if (!number || !std::isfinite(number->real) || number->real < 0) throw InputError(msg::bad_tolerance());
  return number->real;
}

const Setting& find_setting(const Description& description, const std::string& name) {
  std::vector<std::string> known;
  for (const Setting& setting : description.settings) {
    if (setting.name == name) return setting;
    known.push_back(setting.name);
  }
  throw InputError(msg::no_such_setting(name, known));
}

NamedValues named_values(const Recipe& recipe, NamedValues settings) {
  for (const InputValue& derived : recipe.derived) settings[derived.name] = derived.integer(settings);
  return settings;
}

void check_view(const std::string& name) {
  const std::vector<std::string> views = {view_names.begin(), view_names.end()};
  if (std::ranges::count(views, name) == 0) throw InputError(msg::no_such_view(name, views));
}

void check_allowed(const Setting& setting, std::int64_t value) {
  if (setting.allows(value)) return;
  const std::vector<Message> choices(setting.choices.begin(), setting.choices.end());
  throw InputError(
      msg::value_not_offered(setting.name, value, choices, setting.minimum, setting.limit, setting.step));
}

NamedValues choose_values(const Description& description, const NamedValues& chosen,
                          const NamedValues& base) {
  NamedValues values = base;
  for (const Setting& setting : description.settings) values.emplace(setting.name, setting.default_value);
  for (const auto& [name, value] : chosen) {
    InputValue{"--set", fmt::format("{}={}", name, value)}.blame(
        [&] { check_allowed(find_setting(description, name), value); });
    values[name] = value;
  }
  return values;
}

devices::Schedule read_schedule(const InputValue& given) {
  using enum devices::Schedule::Kind;
  for (const devices::Schedule::Kind kind : {forward, reverse, serial, serial_reverse}) {
    if (given.text == to_string(devices::Schedule{kind})) return {kind};
  }
  const std::optional<Number> seed = parse_number(given.text);
  if (!seed || !seed->is_integer || seed->integer < 0) given.fail(msg::bad_schedule());
  return {seeded, static_cast<std::uint64_t>(seed->integer)};
}

}  // namespace warpwalk::spec
