// Changes to a JSON file that has been read, and its text afterwards.
#pragma once

#include "app/web/site_places.hpp"
#include "kernels/launch/spec/json_node.hpp"

namespace warpwalk::web {

// These are for an object.
spec::JsonNode* member_of(spec::JsonNode& object, std::string_view key);
void erase_member(spec::JsonNode& object, std::string_view key);
void set_member(spec::JsonNode& object, const std::string& key, const std::string& text);

// Makes each path that would not lead to its file's place in the site do so. False if there was none.
bool relocate_paths(spec::JsonNode& node, const SitePlaces& places);

// With no comments or spaces.
std::string compact_json(const spec::JsonNode& node);

}  // namespace warpwalk::web
