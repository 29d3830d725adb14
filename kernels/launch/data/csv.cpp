// Which cells of a table are the data, and which mark is its decimal point.

#include <algorithm>
#include <set>
#include <span>

#include "kernels/base/error.hpp"
#include "kernels/base/words.hpp"
#include "kernels/launch/data/ambiguities.hpp"
#include "kernels/launch/data/data_file.hpp"
#include "messages/data.hpp"

namespace warpwalk::data {
namespace {

using table::Reading;
using table::Row;

struct DataCell {
  int line;
  std::string_view text;
};

bool has_value(const Row& row) { return std::ranges::any_of(row.cells, table::is_value); }

std::string_view cell_at(const Row& row, std::size_t column) {
  return column < row.cells.size() ? std::string_view(row.cells[column]) : "";
}

// pandas numbers the columns that have no names, and leaves the cell above its own index empty.
bool numbers_the_columns(const Row& row) {
  for (std::size_t k = 1; k < row.cells.size(); ++k) {
    if (row.cells[k] != std::to_string(k - 1)) return false;
  }
  return row.cells.front().empty();
}

// "time (in s)" is one heading, though spaces part the cells.
void drop_units(std::vector<std::string>& names) {
  const auto opens = [](const std::string& cell) { return cell.starts_with('(') || cell.starts_with('['); };
  const auto closes = [](const std::string& cell) { return cell.ends_with(')') || cell.ends_with(']'); };
  for (auto first = names.begin() + 1; first != names.end();) {
    const auto last = opens(*first) ? std::find_if(first, names.end(), closes) : names.end();
    first = last == names.end() ? first + 1 : names.erase(first, last + 1);
  }
}

bool has_decimal_comma(const Row& row) {
  return std::ranges::any_of(row.cells, [](const std::string& cell) {
    return cell.find(',') != std::string::npos && table::read_cell(cell, ',') && !table::read_cell(cell, '.');
  });
}

class CsvReader {
 public:
  CsvReader(const Files& files, const std::filesystem::path& path, const std::vector<std::string>& options,
            const DataSink& sink)
      : file_(path.string()),
        sink_(&sink),
        options_(table::parse_options(options, file_)),
        table_(table::split(files.text(path), options_.decimal_mark == ',', file_)) {
    if (options_.has_footer == true && !table_.rows.empty()) table_.rows.pop_back();
    if (const std::size_t headings = heading_count(); table_.separator == ' ' && headings > 0) {
      std::vector<std::string>& names = table_.rows[headings - 1].cells;
      if (names.size() > table_.width_from(headings)) drop_units(names);
    }
  }

  void read() {
    if (heading_count() >= table_.rows.size()) fail(0, msg::no_numbers());
    const bool is_whole = options_.choice.empty() || options_.choice == "all";
    Reading reading = is_whole ? Reading{heading_count()} : find_column();
    const bool has_index = is_whole && options_.has_index.value_or(plainly_has_index(reading.first_row));
    if (has_index) options_.has_index = true;
    if (options_.choice.empty()) reading.column = lone_column(reading.first_row, has_index);
    if (const std::optional<Diagnostic> ambiguity = table::find_ambiguity(table_, reading, options_))
      fail(ambiguity->line, ambiguity->message);
    const std::vector<DataCell> cells =
        reading.column ? one_column(*reading.column, reading) : whole_table(reading.first_row, has_index);
    const char mark = options_.decimal_mark != 0 ? options_.decimal_mark : find_decimal_mark(cells);
    for (const DataCell& cell : cells) {
      if (cell.text.empty()) fail(cell.line, msg::missing_value());
      const std::optional<spec::Number> number = table::read_cell(cell.text, mark);
      if (!number) refuse(cell, mark);
      try {
        sink_->add(*number);
      } catch (const InputError& error) {
        fail(cell.line, error.message());
      }
    }
  }

 private:
  [[noreturn]] void fail(int line, const Cause& message) const { throw InputError(file_, line, message); }

  [[noreturn]] void refuse(const DataCell& cell, char mark) const {
    if (table::read_cell(cell.text, mark == '.' ? ',' : '.'))
      fail(cell.line, msg::other_decimal_mark(cell.text, std::string(1, mark)));
    fail(cell.line, msg::cell_not_number(cell.text));
  }

  [[nodiscard]] std::size_t heading_count() const {
    const std::vector<Row>& rows = table_.rows;
    const auto count = static_cast<std::size_t>(std::ranges::find_if(rows, has_value) - rows.begin());
    if (table::names_columns(table_, count)) return options_.has_header == false ? count - 1 : count;
    const bool is_pandas =
        count + 1 < rows.size() && numbers_the_columns(rows[count]) && rows[count + 1].cells[0] == "0";
    return options_.has_header.value_or(is_pandas) && count < rows.size() ? count + 1 : count;
  }

  [[nodiscard]] std::span<const Row> rows_from(std::size_t first) const {
    return std::span(table_.rows).subspan(first);
  }

  [[nodiscard]] bool plainly_has_index(std::size_t first) const {
    const auto has_label = [](const Row& row) { return !table::read_cell(row.cells[0], '.'); };
    return table::has_unnamed_first_column(table_, first) &&
           (table::are_numbered(rows_from(first)) || std::ranges::all_of(rows_from(first), has_label));
  }

  // The only column with numbers in it, where the others hold labels or remarks.
  [[nodiscard]] std::optional<std::size_t> lone_column(std::size_t first, bool has_index) const {
    if (first == 0 || table_.separator == ' ') return std::nullopt;
    std::set<std::size_t> columns;
    for (const Row& row : rows_from(first)) {
      for (std::size_t k = has_index ? 1 : 0; k < row.cells.size(); ++k) {
        if (table::is_value(row.cells[k])) columns.insert(k);
      }
    }
    if (columns.size() != 1 || std::ranges::count(used_columns(rows_from(first)), true) == 1)
      return std::nullopt;
    return *columns.begin();
  }

  static std::vector<bool> used_columns(std::span<const Row> rows) {
    std::vector<bool> used;
    for (const Row& row : rows) {
      used.resize(std::max(used.size(), row.cells.size()));
      for (std::size_t k = 0; k < row.cells.size(); ++k) used[k] = used[k] || !row.cells[k].empty();
    }
    return used;
  }

  [[nodiscard]] std::vector<DataCell> whole_table(std::size_t first, bool has_index) const {
    const std::span<const Row> rows = rows_from(first);
    std::vector<bool> used = used_columns(rows);
    if (has_index) used[0] = false;
    const auto width = static_cast<std::size_t>(std::ranges::count(used, true));
    if (width == 0) fail(0, msg::no_numbers());
    if (width > 1 && options_.choice.empty()) check_shape(first, width, has_index);
    // In a lone row, a gap is a missing value and not an unused column.
    std::vector<DataCell> cells;
    for (const Row& row : rows) {
      for (std::size_t k = 0; k < used.size(); ++k) {
        if (used[k] || (rows.size() == 1 && !cells.empty())) cells.push_back({row.line, cell_at(row, k)});
      }
    }
    return cells;
  }

  // Several columns are read unasked only as one row, or as one element to a row.
  void check_shape(std::size_t first, std::size_t width, bool has_index) const {
    const std::span<const Row> rows = rows_from(first);
    std::vector<std::string> headings = first > 0 ? table_.rows[first - 1].cells : std::vector<std::string>{};
    if (has_index && !headings.empty()) headings[0].clear();
    std::erase(headings, "");
    const bool is_named = headings.size() == width;
    const bool may_be_decimals =
        table_.separator == ',' && width == 2 && !is_named && options_.decimal_mark == 0;
    if (width == sink_->members || (rows.size() == 1 && !(may_be_decimals && first > 0))) return;
    fail(std::ranges::max_element(rows, {}, &Row::filled)->line,
         msg::several_columns(width, is_named ? words::listed(headings) : "", may_be_decimals));
  }

  [[nodiscard]] Reading find_column() const {
    const std::size_t headings = heading_count();
    if (std::ranges::all_of(options_.choice, words::is_digit) && options_.choice.size() < 9) {
      const std::size_t number = std::stoul(options_.choice);
      if (number == 0) fail(0, msg::column_zero());
      return {headings, number - 1};
    }
    const auto is_chosen = [&](const std::string& cell) {
      return words::lower_case(cell) == words::lower_case(options_.choice);
    };
    for (std::size_t k = 0; k < table_.rows.size(); ++k) {
      const Row& row = table_.rows[k];
      const auto found = std::ranges::find_if(row.cells, is_chosen);
      const bool is_title = k + 1 < headings && std::ranges::any_of(table_.rows[k + 1].cells, is_chosen);
      if (found == row.cells.end() || is_title) continue;
      if (std::ranges::count_if(row.cells, is_chosen) > 1)
        fail(row.line, msg::column_name_twice(options_.choice));
      if (k > headings && has_value(row)) break;  // It is data, not a heading.
      if (k + 1 == table_.rows.size()) fail(0, msg::no_numbers());
      return {std::max(k + 1, headings), static_cast<std::size_t>(found - row.cells.begin()), k};
    }
    fail(0,
         msg::no_such_column(options_.choice, headings == 0 ? Message() : table_.rows[headings - 1].cells));
  }

  [[nodiscard]] std::vector<DataCell> one_column(std::size_t column, const Reading& reading) const {
    const std::size_t first = reading.first_row;
    const std::span<const Row> rows = rows_from(first);
    if (std::ranges::all_of(rows, [&](const Row& row) { return cell_at(row, column).empty(); }))
      fail(0, msg::column_without_numbers(options_.choice));
    if (reading.named_row) check_lone_heading(table_.rows[*reading.named_row], rows);
    const std::size_t width = table_.rows[first > 0 ? first - 1 : 0].cells.size();
    std::vector<DataCell> cells;
    for (const Row& row : rows) {
      // A stray separator, such as a decimal comma, would move the row's cells to other columns.
      if (row.cells.size() > width && (width > 1 || row.cells.size() != rows.front().cells.size()))
        fail(row.line, msg::row_too_long(row.cells.size(), std::string(1, table_.separator)));
      cells.push_back({row.line, cell_at(row, column)});
    }
    return cells;
  }

  // With numbers beside its own, it may stand over any of them, or over all as one.
  void check_lone_heading(const Row& heading, std::span<const Row> rows) const {
    if (heading.cells.size() > 1 || heading.ends_with_separator) return;
    for (const Row& row : rows) {
      if (std::ranges::none_of(std::span(row.cells).subspan(1), table::is_value)) continue;
      fail(row.line, msg::lone_heading(row.cells.size(), table_.separator == ','));
    }
  }

  [[nodiscard]] char find_decimal_mark(const std::vector<DataCell>& cells) const {
    const bool may_group_by_points =
        table_.separator == ';' ||
        (table_.separator != ',' && std::ranges::any_of(table_.rows, has_decimal_comma));
    const DataCell* doubtful = nullptr;
    for (const DataCell& cell : cells) {
      if (cell.text.find_first_of(".,") == std::string_view::npos) continue;
      const bool as_point = table::read_cell(cell.text, '.').has_value();
      const bool as_comma = table::read_cell(cell.text, ',').has_value();
      if (as_point != as_comma) return as_point ? '.' : ',';
      // Outside the files of countries with a decimal comma, 1.234 is what it looks like.
      const bool is_doubtful = may_group_by_points || cell.text.find(',') != std::string_view::npos;
      if (as_point && is_doubtful && doubtful == nullptr) doubtful = &cell;
    }
    if (doubtful == nullptr) return '.';
    fail(doubtful->line, msg::doubtful_mark(doubtful->text));
  }

  std::string file_;
  const DataSink* sink_;
  table::Options options_;
  table::Table table_;
};

}  // namespace

void read_csv(const Files& files, const std::filesystem::path& path, const std::vector<std::string>& options,
              const DataSink& sink) {
  CsvReader(files, path, options, sink).read();
}

}  // namespace warpwalk::data
