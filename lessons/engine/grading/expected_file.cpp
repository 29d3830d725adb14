// The file of right results, which stands in for a solution that is withheld.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "kernels/base/mapped.hpp"
#include "kernels/launch/spec/json_reading.hpp"
#include "lessons/engine/grading/run_results.hpp"
#include "messages/exercises.hpp"

namespace warpwalk::grading {
namespace {

using Json = nlohmann::ordered_json;

// What decides a run's results, less the answer. Part of the format: files that are out there hold it.
std::string inputs_of(const exercise::Exercise& exercise, const exercise::Trial& trial) {
  std::string text = fmt::format("{}", fmt::join(trial.arguments, " "));
  for (const auto& [name, value] : trial.values) text += fmt::format(" {}={}", name, value);
  const auto add = [&](const std::vector<spec::InputValue>& values) {
    for (const spec::InputValue& value : values) text += fmt::format(" {}={}", value.name, value.text);
  };
  if (exercise.recipe) {
    const spec::Recipe& recipe = *exercise.recipe;
    for (const auto* values : {&recipe.defines, &recipe.derived, &recipe.buffers, &recipe.variables})
      add(*values);
    for (const spec::RecipeLaunch& launch : recipe.launches) {
      add({launch.kernel, launch.grid, launch.block});
      add(launch.arguments);
    }
  }
  std::erase(text, ' ');
  return text;
}

}  // namespace

std::string expected_json(const exercise::Exercise& exercise, const Expected& expected) {
  Json runs = Json::array();
  for (std::size_t k = 0; k < expected.size(); ++k) {
    runs.push_back({{"inputs", inputs_of(exercise, exercise.trials[k])}, {"buffers", expected[k].buffers}});
    runs.back()["needs_all_input"] = expected[k].needs_all_input;
    if (exercise.compares_output) runs.back()["output"] = expected[k].output;
  }
  return Json{{"version", exercise::exercise_file_version}, {"runs", runs}}.dump(
             -1, ' ', false, Json::error_handler_t::replace) +
         '\n';
}

Expected read_expected(const exercise::Exercise& exercise, const std::filesystem::path& file,
                       const Files& files) {
  if (!files.has(file)) throw InputError(file.string(), 0, msg::no_expected_file());
  const spec::JsonNode root = spec::read_json(file, files);
  if (root.at("version").text != std::to_string(exercise::exercise_file_version))
    root.at("version").fail(msg::expected_of_other_version());
  const auto insist = [&](bool fits) {
    if (!fits) root.fail(msg::expected_outdated());
  };
  const std::vector<spec::JsonNode>& runs = root.at("runs").array();
  insist(runs.size() == exercise.trials.size());
  Expected expected(runs.size());
  for (std::size_t k = 0; k < runs.size(); ++k) {
    insist(runs[k].at("inputs").string() == inputs_of(exercise, exercise.trials[k]));
    for (const spec::InputValue& name : exercise.results) {
      insist(runs[k].at("buffers").find(name.text) != nullptr);
      expected[k].buffers[name.text] =
          mapped<std::string>(runs[k].at("buffers").at(name.text).array(), &spec::JsonNode::string);
    }
    expected[k].needs_all_input = spec::is_on(runs[k], "needs_all_input");
    if (!exercise.compares_output) continue;
    insist(runs[k].find("output") != nullptr);
    expected[k].output = runs[k].at("output").string();
  }
  return expected;
}

}  // namespace warpwalk::grading
