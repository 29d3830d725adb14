// The functions that need no run.
#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "kernels/base/error.hpp"
#include "kernels/base/mapped.hpp"
#include "kernels/launch/spec/arithmetic.hpp"
#include "lessons/engine/lesson/figures.hpp"
#include "messages/lessons.hpp"

namespace warpwalk::lesson {
namespace {

Figure range_figure(const FigureScope& /*scope*/, Arguments given) {
  const std::int64_t first = given.size() == 2 ? given[0].integer() : 0;
  const std::int64_t end = given.back().integer();
  if (spec::WideInteger{end} - first > 65536) throw InputError(msg::range_too_long());
  std::vector<Figure> items;
  for (std::int64_t k = first; k < end; ++k) items.push_back(Figure::whole(k));
  return Figure::of_list(std::move(items));
}

Figure item_figure(const FigureScope& /*scope*/, Arguments given) {
  const std::vector<Figure> items = given[0].list();
  const std::int64_t k = given[1].integer();
  if (k < 0 || std::cmp_greater_equal(k, items.size())) throw InputError(msg::no_such_item(items.size(), k));
  return items[k];
}

Figure sum_figure(const FigureScope& /*scope*/, Arguments given) {
  Figure total;
  for (const Figure& item : given[0].list()) {
    const Figure part = item.kind == Figure::Kind::list ? sum_figure({}, {&item, 1}) : item;
    total.value = operate("+", total.value, [&] { return part.number(); });
  }
  return total;
}

// Unlike the function of plain numbers, it takes a list, and gives the thread or cell itself.
Figure extreme_figure(Arguments given, bool largest) {
  const std::vector<Figure> items =
      given.size() == 1 ? given[0].list() : std::vector(given.begin(), given.end());
  if (items.empty()) throw InputError(msg::empty_list());
  return largest ? std::ranges::max(items, {}, &Figure::number)
                 : std::ranges::min(items, {}, &Figure::number);
}

Figure distinct_figure(const FigureScope& /*scope*/, Arguments given) {
  std::map<spec::Number, Figure> by_value;
  for (const Figure& item : given[0].list()) by_value.emplace(item.number(), item);
  return Figure::of_list(mapped<Figure>(std::views::values(by_value)));
}

Figure plural_figure(const FigureScope& /*scope*/, Arguments given) {
  const std::string& noun = given[1].text();
  const bool hisses = noun.ends_with('s') || noun.ends_with("ch") || noun.ends_with('x');
  const bool ends_in_y = noun.size() > 1 && noun.ends_with('y') &&
                         std::string_view("aeou").find(noun[noun.size() - 2]) == std::string_view::npos;
  const std::string many = ends_in_y ? noun.substr(0, noun.size() - 1) + "ies" : noun + (hisses ? "es" : "s");
  return Figure::of_text(
      fmt::format("{} {}", to_string(given[0]), given[0].number().real == 1 ? noun : many));
}

FigureFunction on_figures(const spec::NumberFunction& function) {
  return {function.fewest, function.most, [function](const FigureScope&, Arguments given) {
            return Figure{.value = function.call(mapped<spec::Number>(given, &Figure::number))};
          }};
}

}  // namespace

FigureFunctions arithmetic_functions() {
  constexpr std::size_t many = 64;
  FigureFunctions functions{
      {"range", {1, 2, range_figure}},
      {"item", {2, 2, item_figure}},
      {"count",
       {1, 1, [](const FigureScope&, Arguments given) { return Figure::whole(given[0].list().size()); }}},
      {"sum", {1, 1, sum_figure}},
      {"min", {1, many, [](const FigureScope&, Arguments given) { return extreme_figure(given, false); }}},
      {"max", {1, many, [](const FigureScope&, Arguments given) { return extreme_figure(given, true); }}},
      {"distinct", {1, 1, distinct_figure}},
      {"plural", {2, 2, plural_figure}},
  };
  for (const auto& [name, function] : spec::number_functions())
    functions.try_emplace(name, on_figures(function));
  return functions;
}

}  // namespace warpwalk::lesson
