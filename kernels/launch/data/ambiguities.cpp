#include "kernels/launch/data/ambiguities.hpp"

#include <algorithm>
#include <array>

#include "kernels/base/words.hpp"
#include "messages/data.hpp"

namespace warpwalk::data::table {
namespace {

using Ambiguity = std::optional<Diagnostic>;

Diagnostic either(int line, const Cause& question, std::string_view part) {
  return {"", line, msg::has_or_not(question, part)};
}

// As a program writes a floating number, even a whole one: 2.0, 1e-05, inf.
bool is_written_as_real(std::string_view cell) {
  const std::optional<spec::Number> number = read_cell(cell, '.');
  return (number && !number->is_integer) ||
         (cell.find(',') != std::string_view::npos && read_cell(cell, ','));
}

// Whether the columns from `first` to before `end` hold numbers, and only such. Gaps and words do not count.
bool hold_only_reals(std::span<const Row> rows, std::size_t first, std::size_t end) {
  bool has_real = false;
  for (const Row& row : rows) {
    for (std::size_t k = first; k < std::min(end, row.cells.size()); ++k) {
      const bool is_real = is_written_as_real(row.cells[k]);
      if (!is_real && read_cell(row.cells[k], '.')) return false;
      has_real = has_real || is_real;
    }
  }
  return has_real;
}

// Whether the cells after any label are whole numbers that rise by one.
bool counts_up(const Row& row) {
  std::optional<spec::WideInteger> last;
  for (const std::string& cell : std::span(row.cells).subspan(is_value(row.cells[0]) ? 0 : 1)) {
    const std::optional<spec::Number> number = spec::parse_number(cell);
    if (!number || !number->is_integer || (last && number->integer != *last + 1)) return false;
    last = number->integer;
  }
  return last.has_value();
}

class AmbiguityFinder {
 public:
  AmbiguityFinder(const Table& table, const Reading& reading, const Options& options)
      : table_(table),
        reading_(reading),
        options_(options),
        rows_(std::span(table.rows).subspan(reading.first_row)),
        width_(table.width_from(reading.first_row)),
        is_named_(reading.named_row || names_columns(table, reading.first_row)) {}

  // As pandas numbers columns that have no names, and as in "city;2023;2024".
  [[nodiscard]] Ambiguity numbers_as_header() const {
    const Row& first = rows_.front();
    if (options_.has_header || is_named_ || rows_.size() < 2 || !counts_up(first)) return std::nullopt;
    const bool has_label = !is_value(first.cells[0]);
    if (first.cells.size() == 1 && first.cells[0] != "0") return std::nullopt;
    const std::size_t column = reading_.column.value_or(0);
    const bool stands_out =
        hold_only_reals(rows_.subspan(1), column, reading_.column ? column + 1 : width_) ||
        (has_label && first.cells.size() > 2 && !counts_up(rows_[1])) ||
        (first.cells[0].empty() && !rows_[1].cells[0].empty());
    if (!stands_out) return std::nullopt;
    return either(first.line, msg::may_be_header(), "header");
  }

  // The words just above the numbers may be the first row of data: "absent" under "score", or "Ann,".
  [[nodiscard]] Ambiguity words_as_header() const {
    const std::size_t first = reading_.first_row;
    if (first == 0 || reading_.named_row == first - 1) return std::nullopt;
    const Row& row = table_.rows[first - 1];
    const std::vector<std::string>& data = rows_[0].cells;
    const bool has_labels = !data[0].empty() && !is_value(data[0]);
    const bool is_units =
        has_labels ? row.cells[0].empty() : row.filled() > 1 && std::ranges::count_if(data, is_value) > 1;
    if (is_units) return std::nullopt;
    const bool is_short = !names_columns(table_, first);
    const Row* above = first > 1 ? &table_.rows[first - 2] : nullptr;
    const bool is_under_heading =
        reading_.named_row || (above != nullptr && above->line + 1 == row.line &&
                               above->cells.size() >= (is_short ? 2 : row.cells.size()));
    if (is_short && (is_under_heading || (has_labels && row.ends_with_separator)))
      return Diagnostic{"", row.line, msg::missing_value()};
    if (!is_under_heading || options_.has_header) return std::nullopt;
    return Diagnostic{"", row.line, msg::may_be_heading(row.cells.back())};
  }

  // A spreadsheet saves a lone column's missing value as an empty line, and a program as "".
  [[nodiscard]] Ambiguity empty_lines_as_values() const {
    const std::vector<Row>& rows = table_.rows;
    const std::vector<int>& empty = table_.empty_lines;
    if (std::ranges::any_of(rows, [](const Row& row) { return row.filled() > 1; })) return std::nullopt;
    const int top = reading_.first_row == 0 ? 0 : rows[reading_.first_row - 1].line;
    if (const auto gap = std::ranges::upper_bound(table_.empty_strings, top);
        gap != table_.empty_strings.end())
      return Diagnostic{"", *gap, msg::missing_value()};
    // As Python's csv module writes on Windows.
    const bool is_double_spaced =
        std::ranges::equal(rows, empty, {}, [](const Row& row) { return row.line + 1; });
    const auto gap = std::ranges::upper_bound(empty, std::max(top, rows[0].line));
    if (options_.skips_empty_lines || is_double_spaced || gap == empty.end() || *gap > rows.back().line)
      return std::nullopt;
    return Diagnostic{"", *gap, msg::may_be_gap()};
  }

  [[nodiscard]] Ambiguity numbers_as_index() const {
    if (options_.has_index) return std::nullopt;
    const bool is_unnamed = has_unnamed_first_column(table_, reading_.first_row);
    if (reading_.column) {
      if (reading_.column != 0 || !is_unnamed) return std::nullopt;
      const Row& header = table_.rows[reading_.first_row - 1];
      const auto named = std::ranges::find(header.cells, "1");
      if (named == header.cells.end()) return std::nullopt;
      return Diagnostic{"", header.line, msg::column_one_is_index(named - header.cells.begin() + 1)};
    }
    const bool may_number_rows = options_.choice == "all" && !is_named_ && rows_.size() > 1 &&
                                 rows_[0].cells[0] == "0" && are_numbered(rows_) &&
                                 hold_only_reals(rows_, 1, width_);
    if (!is_unnamed && !may_number_rows) return std::nullopt;
    return either(rows_[0].line, msg::may_be_index(), "index");
  }

  [[nodiscard]] Ambiguity summary_as_footer() const {
    constexpr auto sums =
        std::to_array<std::string_view>({"total", "totals", "grand total", "sum", "average"});
    // These count only as a row's label, since they might also be a remark.
    constexpr auto labels = std::to_array<std::string_view>(
        {"mean", "avg", "median", "all", "summe", "gesamt", "somme", "suma", "totale"});
    if (options_.has_footer) return std::nullopt;
    const Row& last = rows_.back();
    for (const std::string& cell : last.cells) {
      const std::string word = words::lower_case(cell.substr(0, cell.find(':')));
      if (std::ranges::count(sums, word) != 0 ||
          (&cell == last.cells.data() && std::ranges::count(labels, word) != 0))
        return either(last.line, msg::may_be_footer(cell), "footer");
    }
    return std::nullopt;
  }

  [[nodiscard]] Ambiguity commas_within_numbers() const {
    const bool may_be_one_column = !is_named_ && reading_.first_row > 0 && reading_.column == 0 &&
                                   width_ == 2 && std::ranges::any_of(rows_, [](const Row& row) {
                                     return row.cells.size() == 2 && is_value(row.cells[1]);
                                   });
    if (table_.separator != ',' || options_.decimal_mark != 0 ||
        !(may_be_one_column || table_.spaces_some_commas))
      return std::nullopt;
    return Diagnostic{"", rows_[0].line, msg::doubtful_commas()};
  }

  // A spare heading may be that of an empty column, or half of another's name.
  [[nodiscard]] Ambiguity spare_headings() const {
    if (!reading_.named_row || reading_.column == 0) return std::nullopt;
    const Row& header = table_.rows[*reading_.named_row];
    if (header.cells.size() <= width_ || (table_.separator != ' ' && header.cells[0] != "#") ||
        std::ranges::any_of(rows_, &Row::ends_with_separator))
      return std::nullopt;
    return Diagnostic{"", header.line, msg::headings_differ(header.cells.size(), width_)};
  }

 private:
  const Table& table_;
  const Reading& reading_;
  const Options& options_;
  std::span<const Row> rows_;
  std::size_t width_;
  bool is_named_;
};

}  // namespace

bool names_columns(const Table& table, std::size_t first_row) {
  return first_row > 0 && (table.rows[first_row - 1].cells.size() > 1 || table.width_from(first_row) == 1);
}

bool has_unnamed_first_column(const Table& table, std::size_t first_row) {
  if (first_row == 0) return false;
  const Row& header = table.rows[first_row - 1];
  return (header.cells[0].empty() || header.cells[0] == "Unnamed: 0") &&
         header.cells.size() >= table.width_from(first_row) &&
         std::ranges::none_of(std::span(table.rows).subspan(first_row),
                              [](const Row& row) { return row.cells[0].empty(); });
}

bool are_numbered(std::span<const Row> rows) {
  std::size_t next = rows[0].cells[0] == "1" ? 1 : 0;
  return std::ranges::all_of(rows, [&](const Row& row) { return row.cells[0] == std::to_string(next++); });
}

std::optional<Diagnostic> find_ambiguity(const Table& table, const Reading& reading, const Options& options) {
  const AmbiguityFinder finder(table, reading, options);
  for (const auto look_for : {&AmbiguityFinder::numbers_as_header, &AmbiguityFinder::numbers_as_index,
                              &AmbiguityFinder::summary_as_footer, &AmbiguityFinder::commas_within_numbers,
                              &AmbiguityFinder::spare_headings, &AmbiguityFinder::words_as_header,
                              &AmbiguityFinder::empty_lines_as_values}) {
    if (Ambiguity found = (finder.*look_for)()) return found;
  }
  return std::nullopt;
}

}  // namespace warpwalk::data::table
