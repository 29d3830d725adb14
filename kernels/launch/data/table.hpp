// Text split into rows and cells, as spreadsheets and scripts save it; and a cell read as a number.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/launch/spec/number.hpp"

namespace warpwalk::data::table {

struct Row {
  int line = 0;
  std::vector<std::string> cells;  // Trimmed and unquoted. The last is not empty.
  bool ends_with_separator = false;

  // How many cells are not empty.
  [[nodiscard]] std::size_t filled() const {
    return cells.size() - static_cast<std::size_t>(std::ranges::count(cells, ""));
  }
};

struct Table {
  char separator = ',';   // A space stands for any run of blanks.
  std::vector<Row> rows;  // Less those that are empty, a # comment or a ``` fence.
  std::vector<int> empty_lines;
  std::vector<int> empty_strings;   // Lines of just "", as programs write a lone column's missing value.
  bool spaces_some_commas = false;  // A line has both "1,5" and "5, 2".
  int open_quote = 0;               // The line of a row whose quote is never closed, where reading stopped.

  // The most cells in any row from `first` on.
  [[nodiscard]] std::size_t width_from(std::size_t first) const;
};

// Finds the separator by itself; a comma is none if `comma_is_decimal`. Throws InputError at `file`.
Table split(std::string_view text, bool comma_is_decimal, const std::string& file);

// Reads "-1,234.5" if `decimal_mark` is a point, or "-1.234,5" if it is a comma.
std::optional<spec::Number> read_cell(std::string_view cell, char decimal_mark);

// Whether it is a number, or was plainly meant for one: "12 kg", "N/A". Such a cell is never taken for a
// heading.
bool is_value(std::string_view cell);

}  // namespace warpwalk::data::table
