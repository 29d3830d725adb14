#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "app/cli/commands.hpp"
#include "kernels/catalog/catalog.hpp"

namespace warpwalk::cli {
namespace {

using Json = nlohmann::ordered_json;

Json setting_json(const Setting& setting) {
  Json json{{"name", setting.name}, {"label", setting.label}, {"default", setting.default_value}};
  if (setting.choices.empty()) {
    json.update({{"min", setting.minimum},
                 {"max", setting.maximum},
                 {"step", setting.step},
                 {"limit", setting.limit}});
  } else {
    json["choices"] = setting.choices;
  }
  return json;
}

std::string list_json() {
  Json kernels = Json::array();
  for (const auto& [name, description] : catalog()) {
    Json settings = Json::array();
    for (const Setting& setting : description.settings) settings.push_back(setting_json(setting));
    kernels.push_back({{"name", name},
                       {"title", description.title},
                       {"description", description.text},
                       {"parameters", settings}});
  }
  const Json none = Json::array();
  return Json{{"version", 1}, {"kernels", kernels}, {"lessons", none}, {"exercises", none}, {"suites", none}}
             .dump(2) +
         "\n";
}

std::string list_text() {
  std::string text;
  for (const auto& [name, description] : catalog()) {
    std::vector<std::string> defaults;
    defaults.reserve(description.settings.size());
    for (const Setting& setting : description.settings) {
      defaults.push_back(fmt::format("{}={}", setting.name, setting.default_value));
    }
    text += fmt::format("{:<17} {:<29} {}\n", name, description.title, fmt::join(defaults, " "));
  }
  return text;
}

}  // namespace

int run_list(bool json) {
  std::cout << (json ? list_json() : list_text());
  return exit_clean;
}

}  // namespace warpwalk::cli
