#include "app/web/json_editing.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "app/web/course_needs.hpp"
#include "kernels/base/words.hpp"

namespace warpwalk::web {
namespace {

// In courses, lessons, exercises and launch files.
constexpr std::array path_keys{"lessons",  "core",   "input",  "recorded", "listing", "file",   "starter",
                               "solution", "launch", "driver", "source",   "include", "against"};

std::string json_string(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

// The part of the string that is a path. Empty if none is.
std::string path_within(const spec::JsonNode& node, const Files::Path& folder) {
  const Files& files = *node.files;
  if (const Files::Path data = data_file_in(node.text, folder, files); !data.empty()) {
    std::string name(words::trim(node.text).substr(1));
    while (folder / name != data) name.erase(name.rfind(':'));
    return name;
  }
  if (std::ranges::count(path_keys, node.key) == 0) return "";
  if (node.key == "input" && !Files::Path(node.text).has_extension()) return "";  // It is in the catalog.
  return node.text.starts_with('/') || files.has(folder / node.text) ? node.text : "";
}

}  // namespace

spec::JsonNode* member_of(spec::JsonNode& object, std::string_view key) {
  const auto found = std::ranges::find(object.items, key, &spec::JsonNode::key);
  return found == object.items.end() ? nullptr : &*found;
}

void erase_member(spec::JsonNode& object, std::string_view key) {
  std::erase_if(object.items, [&](const spec::JsonNode& member) { return member.key == key; });
}

void set_member(spec::JsonNode& object, const std::string& key, const std::string& text) {
  erase_member(object, key);
  object.items.push_back({spec::JsonNode::Kind::string, key, text});
}

bool relocate_paths(spec::JsonNode& node, const SitePlaces& places) {
  bool changed = false;
  for (spec::JsonNode& item : node.items) changed |= relocate_paths(item, places);
  if (node.kind != spec::JsonNode::Kind::string) return changed;
  const Files::Path folder = Files::Path(node.file).parent_path();
  const std::string path = path_within(node, folder);
  if (path.empty()) return false;
  const Files::Path place = places.of(folder / path);
  if ((places.of(node.file).parent_path() / path).lexically_normal() == place) return false;
  node.text.replace(node.text.find(path), path.size(), place);
  return true;
}

std::string compact_json(const spec::JsonNode& node) {
  using enum spec::JsonNode::Kind;
  if (node.kind == string) return json_string(node.text);
  if (node.kind != array && node.kind != object) return node.text;
  std::string items;
  for (const spec::JsonNode& item : node.items) {
    if (!items.empty()) items += ',';
    if (node.kind == object) items += json_string(item.key) + ':';
    items += compact_json(item);
  }
  return node.kind == object ? '{' + items + '}' : '[' + items + ']';
}

}  // namespace warpwalk::web
