#include "visualizer/replay/line_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpwalk {
namespace {

bool is_name(const Expression& expression) { return expression.kind == Expression::Kind::name; }

// An index is worth showing with its names too.
std::string text_of(const SourceAssignment& assignment, const Working& working) {
  std::string numbers = working.worked ? working.text : "";
  const std::string written = to_string(*assignment.value);
  const bool is_index =
      is_name(assignment.target) && !assignment.compound && working.whole && !working.reads_memory;
  if (!is_index || written == working.text || assignment.value->kind == Expression::Kind::number)
    return numbers;
  return numbers.empty() ? written : fmt::format("{} = {}", written, numbers);
}

}  // namespace

std::string LineReader::variable_working(const Event& set, bool advances_loop) const {
  const auto sets_it = [&](const SourceAssignment& each) {
    return is_name(each.target) && each.target.text == set.name;
  };
  const bool is_counter = std::ranges::any_of(
      code_.assignments, [&](const SourceAssignment& each) { return sets_it(each) && each.advances_loop; });
  return working(set.value, [&](const SourceAssignment& each) {
    return sets_it(each) && (!is_counter || each.advances_loop == advances_loop);
  });
}

std::string LineReader::cell_working(Address address, TypedValue value) const {
  return working(value, [&](const SourceAssignment& each) {
    const std::optional<WorkedCell> cell = values_.find_cell(each.target);
    return cell && cell->dimensions == 0 && cell->address == address;
  });
}

void LineReader::add_subscripts(Address address, const std::string& name,
                                std::vector<std::string>& texts) const {
  for (const Expression& subscript : code_.subscripts) {
    const std::optional<WorkedCell> cell = values_.find_cell(subscript);
    if (!cell || !cell->worked || cell->dimensions > 0 || cell->address != address) continue;
    const std::string written = to_string(subscript);
    const std::string text =
        fmt::format("{}{} = {}", written, cell->text == written ? "" : " = " + cell->text, name);
    if (std::ranges::count(texts, text) == 0) texts.push_back(text);
  }
}

std::optional<std::string> LineReader::test_working(bool holds) const {
  const std::optional<Working> test = code_.condition ? values_.work_out(*code_.condition) : std::nullopt;
  if (!test || (test->value != 0) != holds) return std::nullopt;
  return test->worked ? test->text : to_string(*code_.condition);
}

std::string LineReader::working(TypedValue result,
                                const std::function<bool(const SourceAssignment&)>& fits) const {
  std::optional<std::string> found;
  for (const SourceAssignment& each : code_.assignments) {
    if (!fits(each)) continue;
    const std::optional<Working> worked = each.value ? values_.work_out(*each.value) : std::nullopt;
    if (!worked) return "";
    if (!comes_to(worked->value, result)) continue;
    if (found) return "";
    found = text_of(each, *worked);
  }
  return found.value_or("");
}

}  // namespace warpwalk
