#include "app/window/settings_file.hpp"

#include <fmt/format.h>

#include <span>

#include "kernels/base/error.hpp"
#include "kernels/launch/spec/json_node.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/system/files.hpp"
#include "kernels/system/locations.hpp"
#include "messages/window.hpp"

namespace warpwalk::window {
namespace {

constexpr int settings_version = 1;

void read_choice(const spec::JsonNode& root, const char* key, std::span<const int> choices, int& value) {
  const spec::JsonNode* node = root.find(key);
  if (node == nullptr) return;
  for (const int choice : choices) {
    value = choice;
    if (node->kind == spec::JsonNode::Kind::number && node->text == std::to_string(choice)) return;
  }
  node->fail(msg::bad_preference(key, std::vector<Message>(choices.begin(), choices.end())));
}

}  // namespace

session::Preferences load_preferences(const std::filesystem::path& path) {
  session::Preferences preferences;
  if (!system::is_present(path)) return preferences;
  const spec::JsonNode root = spec::read_json(path, system::disk());
  if (const spec::JsonNode& version = root.at("version"); version.text != std::to_string(settings_version))
    version.fail(msg::settings_of_other_version(version.text, settings_version));
  root.allow_only({"version", "dark", "text_percent", "speed_percent", "reduced_motion"});
  if (const spec::JsonNode* dark = root.find("dark")) preferences.dark = dark->boolean();
  if (const spec::JsonNode* reduced = root.find("reduced_motion"))
    preferences.reduced_motion = reduced->boolean();
  read_choice(root, "text_percent", session::text_percents, preferences.text_percent);
  read_choice(root, "speed_percent", session::speed_percents, preferences.speed_percent);
  return preferences;
}

void save_preferences(const std::filesystem::path& path, const session::Preferences& preferences) {
  // Read again now, since another program may have changed it.
  load_preferences(path);
  std::error_code reported_by_the_write;
  std::filesystem::create_directories(path.parent_path(), reported_by_the_write);
  system::write_file(path, fmt::format("{{\n  \"version\": {},\n  \"dark\": {},\n  \"text_percent\": {},\n"
                                       "  \"speed_percent\": {},\n  \"reduced_motion\": {}\n}}\n",
                                       settings_version, preferences.dark, preferences.text_percent,
                                       preferences.speed_percent, preferences.reduced_motion));
}

}  // namespace warpwalk::window
