// What to run, with its sizes still expressions. A launch file is read into a Recipe, and so are launch
// flags.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "kernels/base/error.hpp"
#include "kernels/launch/spec/description.hpp"
#include "kernels/launch/spec/expression.hpp"
#include "kernels/launch/spec/request.hpp"

namespace warpwalk {

// It quotes its flag, so it needs no other place.
struct FlagError : InputError {
  using InputError::InputError;
};

// A value with its name and its origin: a line of a launch file, or a flag if `file` is empty.
struct Given {
  std::string name;
  std::string text;
  std::string file;
  int line = 0;

  // Throws InputError that quotes it.
  [[noreturn]] void fail(const std::string& message) const;

  // Calls `work`, and blames this value for any InputError that has no place.
  template <typename Work>
  auto blame(Work work) const {
    try {
      return work();
    } catch (const FlagError&) {
      throw;
    } catch (const InputError& error) {
      if (!error.diagnostics().front().file.empty()) throw;
      fail(error.what());
    }
  }

  [[nodiscard]] std::int64_t integer(const NamedValues& names) const;
};

struct RecipeLaunch {
  Given kernel;  // The text of each is empty if it was not given.
  Given grid;
  Given block;
  Given shared;
  std::vector<Given> arguments;
};

struct TimedShape {
  std::string label;
  NamedValues values;  // In place of these settings' defaults.
};

struct Recipe {
  Description description;
  std::string command;  // The user's command less its launch flags. Empty for a launch file.
  std::filesystem::path source;
  std::string source_name;       // For messages and the trace.
  std::filesystem::path folder;  // Where the names of data files start from.
  std::vector<Given> defines;
  std::vector<std::filesystem::path> include_folders;
  std::vector<Given> derived;  // Each may use the settings and those before it.
  std::vector<Given> buffers;
  std::vector<Given> variables;
  std::vector<RecipeLaunch> launches;
  std::vector<TimedShape> timed;
  std::optional<std::string> edited_source;

  // The edited text, or else the file read afresh. Throws InputError.
  [[nodiscard]] std::string source_text() const;
  [[nodiscard]] bool from_flags() const { return !command.empty(); }
};

// For a request whose input is a source file.
Recipe recipe_from_flags(const Request& request);

// The value of every setting: as typed, else as in `base`, else its default.
NamedValues choose_values(const Description& description, const std::map<std::string, std::string>& typed,
                          const NamedValues& base = {});

// Each throws InputError, with no place, for a value or a name that is not on offer.
void check_allowed(const Setting& setting, std::int64_t value);
void check_view(const std::string& name);
const Setting& find_setting(const Description& description, const std::string& name);

}  // namespace warpwalk
