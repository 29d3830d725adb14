// Tables that could mean two things. Each is refused, with an option for each reading.
#pragma once

#include <optional>
#include <span>

#include "kernels/base/error.hpp"
#include "kernels/launch/data/table.hpp"
#include "kernels/launch/data/table_options.hpp"

namespace warpwalk::data::table {

// Which cells are taken as the data.
struct Reading {
  std::size_t first_row = 0;
  std::optional<std::size_t> column;     // None for all.
  std::optional<std::size_t> named_row;  // Where the column's name stands, if it was chosen by that.
};

// Whether the row above `first_row` names the columns, as a title does not.
bool names_columns(const Table& table, std::size_t first_row);

// Whether the first column's heading is left out, as pandas and R do over their row labels.
bool has_unnamed_first_column(const Table& table, std::size_t first_row);

// Whether the first cells are 0, 1, 2... or 1, 2, 3...
bool are_numbered(std::span<const Row> rows);

// What the options leave open, with no file.
std::optional<Diagnostic> find_ambiguity(const Table& table, const Reading& reading, const Options& options);

}  // namespace warpwalk::data::table
