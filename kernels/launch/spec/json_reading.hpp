// What the readers of launch files, exercises and lessons share.
#pragma once

#include <span>

#include "kernels/launch/spec/json_node.hpp"
#include "kernels/launch/spec/recipe.hpp"

namespace warpwalk::spec {

// A number or a string.
InputValue given(const JsonNode& node);
InputValue given_or_empty(const JsonNode& object, const std::string& key);

// Each is empty, false or `otherwise` if the object lacks the key.
std::span<const JsonNode> items_of(const JsonNode& object, std::string_view key);
std::span<const JsonNode> members_of(const JsonNode& object, std::string_view key);
bool is_on(const JsonNode& object, std::string_view key);
std::string string_or(const JsonNode& object, std::string_view key, const std::string& otherwise = "");

// A string, or a list of lines joined by spaces.
std::string joined_lines(const JsonNode& node);

// A path from the folder of the node's file.
std::filesystem::path path_in(const JsonNode& node);
std::filesystem::path present_file(const JsonNode& node);

// Call it first, since a newer file may have keys that are unknown here.
void check_version(const JsonNode& root, std::string_view noun, int newest);

// Throws InputError if the object has `key` and any of `others`.
void refuse_beside(const JsonNode& object, std::string_view key, const std::vector<std::string>& others);

// The place of the node's string in `names`.
std::size_t one_of(const JsonNode& node, const std::vector<std::string>& names, std::string_view noun);

}  // namespace warpwalk::spec
