// What the user says of a table, after its file's name.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace warpwalk::data::table {

struct Options {
  std::string choice;     // A column's name or number, "all", or nothing.
  char decimal_mark = 0;  // 0 if it was not given.
  std::optional<bool> has_header;
  std::optional<bool> has_index;
  std::optional<bool> has_footer;
  bool skips_empty_lines = false;
};

// Throws InputError at `file`.
Options parse_options(const std::vector<std::string>& words, const std::string& file);

}  // namespace warpwalk::data::table
