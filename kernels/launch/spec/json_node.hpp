// JSON that people write by hand: it may hold comments and trailing commas, and each value knows its line.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/base/error.hpp"
#include "kernels/base/files.hpp"

namespace warpwalk::spec {

// Every method that finds the wrong thing throws InputError at the value's line.
struct JsonNode {
  enum class Kind : std::uint8_t { null, boolean, number, string, array, object };

  Kind kind = Kind::null;
  std::string key;   // Its own, or that of the array that holds it.
  std::string text;  // Of a string; or of a number, a boolean or null, as written.
  std::vector<JsonNode> items;
  std::string file;
  int line = 0;
  const Files* files = nullptr;  // That it was read from.

  [[noreturn]] void fail(const Cause& message) const { throw InputError(file, line, message); }

  [[nodiscard]] const std::string& string() const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] const std::vector<JsonNode>& array() const;
  [[nodiscard]] const std::vector<JsonNode>& members() const;

  // For an object.
  void allow_only(const std::vector<std::string>& keys) const;
  [[nodiscard]] const JsonNode* find(std::string_view name) const;
  [[nodiscard]] const JsonNode& at(std::string_view name) const;
};

JsonNode read_json(const std::filesystem::path& path, const Files& files);

}  // namespace warpwalk::spec
