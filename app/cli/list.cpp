#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "app/cli/commands.hpp"
#include "kernels/base/words.hpp"
#include "kernels/catalog/catalog.hpp"
#include "kernels/portability/comparison.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/timing/results/figures.hpp"
#include "kernels/timing/suite.hpp"
#include "lessons/engine/lesson/course.hpp"

namespace warpwalk::cli {
namespace {

using Json = nlohmann::ordered_json;

Json settings_json(const std::vector<spec::Setting>& settings) {
  Json all = Json::array();
  for (const spec::Setting& each : settings) {
    Json& json =
        all.emplace_back(Json{{"name", each.name}, {"label", each.label}, {"default", each.default_value}});
    if (each.choices.empty()) {
      json.update({{"min", each.minimum}, {"max", each.maximum}, {"step", each.step}, {"limit", each.limit}});
    } else {
      json["choices"] = each.choices;
    }
  }
  return all;
}

Json suite_json(const catalog::SuiteEntry& suite, const std::vector<spec::Setting>& settings,
                const std::vector<std::string>& charts) {
  return {{"name", suite.name},
          {"title", suite.title},
          {"description", suite.text},
          {"input", suite.input()},
          {"parameters", settings_json(settings)},
          {"charts", charts},
          {"kernels", suite.kernels}};
}

std::string list_json() {
  Json kernels = Json::array();
  for (const auto& [name, description] : catalog::catalog(system::disk())) {
    kernels.push_back({{"name", name},
                       {"title", description.title},
                       {"description", description.text},
                       {"parameters", settings_json(description.settings)}});
  }
  Json suites = Json::array();
  for (const catalog::SuiteEntry& suite : catalog::suite_entries())
    suites.push_back(suite_json(suite, timing::suite_settings(suite), timing::chart_names(suite)));
  suites.push_back(suite_json(catalog::portability_suite(), portability::portability_settings(),
                              portability::portability_charts()));
  Json exercises = Json::array();
  for (const exercise::Exercise& exercise : exercise::shipped_exercises(system::disk())) {
    exercises.push_back({{"name", exercise.name},
                         {"title", exercise.title},
                         {"lesson", exercise.lesson},
                         {"host_code", exercise.runs_host_code()}});
  }
  Json lessons = Json::array();
  for (const lesson::Lesson& lesson : lesson::shipped_course(system::disk()).lessons) {
    lessons.push_back({{"name", lesson.name},
                       {"title", lesson.title},
                       {"number", lesson.number},
                       {"description", lesson.summary},
                       {"input", std::string(lesson::lesson_prefix) + lesson.name},
                       {"pages", lesson.pages.size()},
                       {"core", lesson.is_core}});
  }
  return Json{{"version", 1},
              {"kernels", kernels},
              {"lessons", lessons},
              {"exercises", exercises},
              {"suites", suites}}
             .dump(2) +
         "\n";
}

std::string listed_line(const std::string& name, const std::string& title,
                        const std::vector<spec::Setting>& settings) {
  std::string line = fmt::format("{:<17} {:<36}", name, title);
  for (const spec::Setting& setting : settings)
    line += fmt::format(" {}={}", setting.name, results::size_text(setting.default_value));
  return std::string(words::trim(line)) + '\n';
}

std::string list_text() {
  std::string text;
  for (const auto& [name, description] : catalog::catalog(system::disk()))
    text += listed_line(name, description.title, description.settings);
  text += "\nLessons, for `warpwalk open`, `explain` and `check`:\n";
  for (const lesson::Lesson& lesson : lesson::shipped_course(system::disk()).lessons)
    text += fmt::format("{:<17} {}\n", std::string(lesson::lesson_prefix) + lesson.number, lesson.title);
  text += "\nSuites, for `warpwalk time`, `open` and `render`:\n";
  for (const catalog::SuiteEntry& suite : catalog::suite_entries()) {
    text +=
        listed_line(catalog::suite_named(suite.name, system::disk()) != nullptr ? suite.name : suite.input(),
                    suite.title, timing::suite_settings(suite));
    text += fmt::format("{:<17} charts: {}\n", "", fmt::join(timing::chart_names(suite), " "));
  }
  text += listed_line(catalog::portability_suite().name, catalog::portability_suite().title,
                      portability::portability_settings());
  text += fmt::format("{:<17} charts: {}; for `time` alone\n", "",
                      fmt::join(portability::portability_charts(), " "));
  text += "\nExercises, for `warpwalk grade`:\n";
  for (const exercise::Exercise& exercise : exercise::shipped_exercises(system::disk()))
    text += fmt::format("{:<23} lesson {:<3} {}\n", exercise.name, exercise.lesson, exercise.title);
  return text;
}

}  // namespace

int run_list(bool json) {
  std::cout << (json ? list_json() : list_text());
  return exit_clean;
}

}  // namespace warpwalk::cli
