#include "kernels/launch/spec/json_reading.hpp"

#include <algorithm>

#include "messages/json.hpp"

namespace warpwalk::spec {

InputValue given(const JsonNode& node) {
  if (node.kind != JsonNode::Kind::number && node.kind != JsonNode::Kind::string)
    node.fail(msg::needs_number_or_text(node.key));
  return {node.key, node.text, node.file, node.line};
}

InputValue given_or_empty(const JsonNode& object, const std::string& key) {
  const JsonNode* node = object.find(key);
  return node != nullptr ? given(*node) : InputValue{key, "", object.file, object.line};
}

std::span<const JsonNode> items_of(const JsonNode& object, std::string_view key) {
  const JsonNode* node = object.find(key);
  return node != nullptr ? std::span(node->array()) : std::span<const JsonNode>();
}

std::span<const JsonNode> members_of(const JsonNode& object, std::string_view key) {
  const JsonNode* node = object.find(key);
  return node != nullptr ? std::span(node->members()) : std::span<const JsonNode>();
}

bool is_on(const JsonNode& object, std::string_view key) {
  const JsonNode* node = object.find(key);
  return node != nullptr && node->boolean();
}

std::string string_or(const JsonNode& object, std::string_view key, const std::string& otherwise) {
  const JsonNode* node = object.find(key);
  return node != nullptr ? node->string() : otherwise;
}

std::string joined_lines(const JsonNode& node) {
  if (node.kind != JsonNode::Kind::array) return node.string();
  std::string text;
  for (const JsonNode& line : node.items) text += (text.empty() ? "" : " ") + line.string();
  return text;
}

std::filesystem::path path_in(const JsonNode& node) {
  return std::filesystem::path(node.file).parent_path() / node.string();
}

std::filesystem::path present_file(const JsonNode& node) {
  std::filesystem::path path = path_in(node);
  if (!node.files->is_file(path)) node.fail(msg::no_such_file(path.string(), node.key));
  return path;
}

void check_version(const JsonNode& root, std::string_view noun, int newest) {
  const JsonNode* node = root.find("version");
  if (node == nullptr) return;
  const std::int64_t version = given(*node).integer({});
  if (version < 1) node->fail(msg::bad_version());
  if (version > newest) node->fail(msg::newer_version(noun, version, newest));
}

void refuse_beside(const JsonNode& object, std::string_view key, const std::vector<std::string>& others) {
  if (object.find(key) == nullptr) return;
  for (const std::string& other : others) {
    if (const JsonNode* clash = object.find(other)) clash->fail(msg::keys_conflict(other, key));
  }
}

std::size_t one_of(const JsonNode& node, const std::vector<std::string>& names, std::string_view noun) {
  const auto found = std::ranges::find(names, node.string());
  if (found == names.end()) node.fail(msg::no_such_choice(noun, node.text, names));
  return found - names.begin();
}

}  // namespace warpwalk::spec
