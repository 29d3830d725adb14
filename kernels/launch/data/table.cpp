#include "kernels/launch/data/table.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <boost/spirit/home/x3.hpp>
#include <span>
#include <utility>

#include "kernels/base/error.hpp"
#include "kernels/base/words.hpp"
#include "messages/data.hpp"

namespace warpwalk::data::table {
namespace {

// Takes one row off `rest`. Returns false at a quote that is never closed.
bool take_cells(std::string_view& rest, char separator, std::vector<std::string>& cells) {
  namespace x3 = boost::spirit::x3;
  const auto quoted = '"' >> *(~x3::char_('"') | ('"' >> x3::char_('"'))) >> '"';
  const auto cell = x3::rule<struct CellRule, std::string>() =
      x3::omit[*(x3::lit(' ') - separator)] >> (quoted | !x3::lit('"')) >> *(~x3::char_('\n') - separator);
  auto at = rest.begin();
  const bool is_whole = x3::parse(at, rest.end(), cell % separator >> (x3::eol | x3::eoi), cells);
  rest = {at, rest.end()};
  return is_whole;
}

Table read_rows(std::string_view rest, char separator) {
  Table table{separator};
  for (int line = 1; !rest.empty();) {
    const std::string_view start = rest;
    Row row{line, {}};
    if (rest.starts_with("# ") || rest.starts_with("sep=") || rest.starts_with("```")) {
      rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
      ++line;
      continue;
    }
    if (!take_cells(rest, separator, row.cells)) {
      table.open_quote = line;
      break;
    }
    line += static_cast<int>(std::count(start.begin(), rest.begin(), '\n'));
    for (std::string& cell : row.cells) cell = std::string(words::trim(cell));
    if (separator == ' ') std::erase(row.cells, "");
    row.ends_with_separator = !row.cells.empty() && row.cells.back().empty();
    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
    if (start.starts_with("\"\"\n") || start == "\"\"") table.empty_strings.push_back(row.line);
    if (row.cells.empty()) table.empty_lines.push_back(row.line);
    if (!row.cells.empty()) table.rows.push_back(std::move(row));
  }
  return table;
}

bool is_number(std::string_view cell) { return read_cell(cell, '.') || read_cell(cell, ','); }

// A lone column's rows may end in a semicolon, and then the comma of "1,5;" is a decimal mark.
bool has_number_before_semicolon(std::string_view text) {
  for (std::size_t at = text.find(';', 1); at != std::string_view::npos; at = text.find(';', at + 1)) {
    if (words::is_digit(text[at - 1]) || text[at - 1] == '"') return true;
  }
  return false;
}

// Titles may hold any punctuation, so only rows with a number in them tell the separator.
bool separates(std::string_view text, char separator) {
  const bool ends_rows = separator == ';' && has_number_before_semicolon(text);
  return std::ranges::any_of(read_rows(text, separator).rows, [&](const Row& row) {
    if (row.cells.size() == 1) return ends_rows && is_number(row.cells.front());
    return separator == ' ' ? std::ranges::all_of(row.cells, is_number)
                            : std::ranges::any_of(row.cells, is_number);
  });
}

char find_separator(std::string_view text, bool comma_is_decimal) {
  // An editor that trims lines leaves "sep=" of one that named a tab.
  if (text.starts_with("sep=") && text.size() > 4 && text[4] != '\n') return text[4];
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    if (separator == ',' && comma_is_decimal) continue;
    if (text.find(separator) != std::string_view::npos && separates(text, separator)) return separator;
  }
  return comma_is_decimal ? '\t' : ',';
}

bool spaces_some_commas(std::string_view text) {
  bool has_tight = false;
  bool has_spaced = false;
  for (std::size_t at = 1; at + 2 < text.size() && !(has_tight && has_spaced); ++at) {
    if (text[at] == '\n') has_tight = has_spaced = false;
    if (text[at] != ',' || !words::is_digit(text[at - 1])) continue;
    has_tight = has_tight || words::is_digit(text[at + 1]);
    has_spaced = has_spaced || (text[at + 1] == ' ' && words::is_digit(text[at + 2]));
  }
  return has_tight && has_spaced;
}

// East Asian keyboards type U+FF01 to U+FF1F in place of ASCII's digits and punctuation.
void narrow(std::string& text) {
  constexpr std::string_view lead = "\xef\xbc";
  for (std::size_t at = text.find(lead); at != std::string::npos && at + 2 < text.size();
       at = text.find(lead, at + 1)) {
    text.replace(at, 3, 1, static_cast<char>(' ' + (text[at + 2] & 0x3f)));
  }
}

// Removes marks that part the digits into thousands. False if they stand anywhere else.
bool ungroup(std::string& whole, std::string_view marks) {
  const std::size_t first = whole.find_first_of(marks);
  if (first == std::string::npos) return true;
  const std::size_t start = whole.starts_with('-') || whole.starts_with('+') ? 1 : 0;
  if (first == start || first > start + 3 || whole[start] == '0' || (whole.size() - first) % 4 != 0)
    return false;
  const char mark = whole[first];
  for (std::size_t i = start; i < whole.size(); ++i) {
    if (i >= first && (i - first) % 4 == 0 ? whole[i] != mark : !words::is_digit(whole[i])) return false;
  }
  std::erase(whole, mark);
  return true;
}

}  // namespace

std::size_t Table::width_from(std::size_t first) const {
  std::size_t width = 0;
  for (const Row& row : std::span(rows).subspan(first)) width = std::max(width, row.cells.size());
  return width;
}

Table split(std::string_view text, bool comma_is_decimal, const std::string& file) {
  Table table = read_rows(text, find_separator(text, comma_is_decimal));
  if (table.open_quote != 0) throw InputError(file, table.open_quote, msg::unclosed_quote());
  table.spaces_some_commas = spaces_some_commas(text);
  return table;
}

std::optional<spec::Number> read_cell(std::string_view cell, char decimal_mark) {
  if (decimal_mark == '.') {
    if (const std::optional<spec::Number> plain = spec::parse_number(cell)) return plain;
  }
  std::string text(cell);
  narrow(text);
  boost::replace_all(text, "\u2212", "-");
  boost::replace_all(text, "\u00a0", " ");
  boost::replace_all(text, "\u202f", " ");
  boost::replace_all(text, "\u2019", "'");
  const std::size_t mark = text.find(decimal_mark);
  std::string whole = text.substr(0, mark);
  if (!ungroup(whole, decimal_mark == '.' ? ", '" : ". '")) return std::nullopt;
  return spec::parse_number(mark == std::string::npos ? whole : whole + "." + text.substr(mark + 1));
}

bool is_value(std::string_view cell) {
  constexpr auto missing =
      std::to_array<std::string_view>({"na", "n/a", "#n/a", "#nv", "null", "none", "-", "?"});
  if (is_number(cell) || std::ranges::count(missing, words::lower_case(cell)) != 0) return true;
  // A spreadsheet's errors, in any language.
  if ((cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?'))) || cell.starts_with("Err:5"))
    return true;
  // A digit comes before any letter.
  const auto first = std::ranges::find_if(cell, words::is_name_character);
  return first != cell.end() && words::is_digit(*first);
}

}  // namespace warpwalk::data::table
