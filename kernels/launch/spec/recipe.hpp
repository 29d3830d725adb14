// What to run, with its sizes still expressions. A launch file is read into a Recipe, and so are launch
// flags.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "kernels/base/error.hpp"
#include "kernels/base/files.hpp"
#include "kernels/launch/spec/description.hpp"
#include "kernels/launch/spec/expression.hpp"
#include "kernels/launch/spec/request.hpp"

namespace warpwalk::spec {

// It quotes its flag, so it needs no other place.
struct FlagError : InputError {
  using InputError::InputError;
};

// A value with its name and its origin: a line of a launch file, or a flag if `file` is empty.
struct InputValue {
  std::string name;
  std::string text;
  std::string file;
  int line = 0;

  // `cause`, after this name and value. `fail` throws it as an InputError.
  [[nodiscard]] Message quoting(const Message& cause) const;
  [[noreturn]] void fail(const Cause& message) const;

  // Calls `work`, and blames this value for any InputError that has no place.
  template <typename Work>
  auto blame(Work work) const {
    try {
      return work();
    } catch (const FlagError&) {
      throw;
    } catch (const InputError& error) {
      if (!error.diagnostics().front().file.empty()) throw;
      fail(error.message());
    }
  }

  [[nodiscard]] std::int64_t integer(const NamedValues& names) const {
    return blame([&] { return evaluate_integer(text, names); });
  }
};

struct RecipeLaunch {
  InputValue kernel;  // The text of each is empty if it was not given.
  InputValue grid;
  InputValue block;
  InputValue shared;
  std::vector<InputValue> arguments;
};

// Starts the name of an expected value that comes from a flag. The buffer's name follows.
constexpr std::string_view expect_flag = "--expect ";

// As ExpectedSpec.
struct RecipeExpected {
  std::vector<InputValue> values;
  InputValue tolerance;
  InputValue against;
  RecipeLaunch reference;  // Its kernel, grid and block.

  // The first of those that was given, or null. With no `against`, the reference is in the same source.
  [[nodiscard]] const InputValue* reference_given() const;
};

struct TimedShape {
  std::string label;
  NamedValues values;  // In place of these settings' defaults.
};

struct Recipe {
  const Files* files = nullptr;  // Where its source and data files are.
  Description description;
  std::string command;  // The user's command less its launch flags. Empty for a launch file.
  std::filesystem::path source;
  std::string source_name;       // For messages and the trace.
  std::filesystem::path folder;  // Where the names of data files start from.
  std::vector<InputValue> defines;
  std::vector<std::filesystem::path> include_folders;
  std::vector<InputValue> derived;  // Each may use the settings and those before it.
  std::vector<InputValue> buffers;
  std::vector<InputValue> variables;
  std::vector<RecipeLaunch> launches;
  std::vector<TimedShape> timed;
  std::optional<std::string> edited_source;
  RecipeExpected expected;

  // The edited text, or else the file read afresh. Throws InputError.
  [[nodiscard]] std::string source_text() const {
    return edited_source ? *edited_source : files->source(source);
  }
  [[nodiscard]] bool from_flags() const { return !command.empty(); }
};

// For a request whose input is a source file.
Recipe recipe_from_flags(const Request& request, const Files& files);

// Each flag takes the place of what the launch file says on its subject.
void add_expected_flags(const ExpectedSpec& flags, Recipe& recipe);

// A tolerance: a finite number of 0 or more. Throws InputError, with no place.
double read_margin(std::string_view text);

// The value of every setting: as chosen, else as in `base`, else its default.
NamedValues choose_values(const Description& description, const NamedValues& chosen,
                          const NamedValues& base = {});

// The settings, and the values derived from them. Throws InputError.
NamedValues named_values(const Recipe& recipe, NamedValues settings);

// Each throws InputError, with no place, for a value or a name that is not on offer.
void check_allowed(const Setting& setting, std::int64_t value);
void check_view(const std::string& name);
const Setting& find_setting(const Description& description, const std::string& name);

// As it is written after --schedule and in a lesson. Throws InputError.
devices::Schedule read_schedule(const InputValue& given);

}  // namespace warpwalk::spec
