#include "lessons/engine/lesson/figures.hpp"

#include <ranges>

#include "kernels/base/mapped.hpp"
#include "kernels/launch/spec/arithmetic.hpp"
#include "lessons/engine/lesson/moment.hpp"
#include "messages/lessons.hpp"

namespace warpwalk::lesson {
namespace {

const FigureFunctions& all_functions() {
  static const FigureFunctions functions = [] {
    FigureFunctions all = arithmetic_functions();
    for (const auto some : {thread_functions, memory_functions, run_functions, timing_functions})
      all.merge(some());
    return all;
  }();
  return functions;
}

// These choose where, or whether, their last argument is worked out. By their number of arguments.
const std::map<std::string, std::size_t>& special_forms() {
  static const std::map<std::string, std::size_t> forms{
      {"if", 3}, {"at", 2}, {"in_block", 2}, {"in_chart", 2}, {"beside", 1}, {"each", 3}, {"where", 3}};
  return forms;
}

Figure over_list(const spec::Formula& call, FigureScope scope) {
  if (call.items[0].kind != spec::Formula::Kind::name) throw InputError(msg::name_comes_first(call.text));
  std::vector<Figure> results;
  for (const Figure& item : work_out(call.items[1], scope).list()) {
    scope.bound[call.items[0].text] = item;
    Figure result = work_out(call.items[2], scope);
    if (call.text == "each") {
      results.push_back(std::move(result));
    } else if (result.number().is_true()) {
      results.push_back(item);
    }
  }
  return Figure::of_list(std::move(results));
}

Figure special_form(const spec::Formula& call, FigureScope scope) {
  if (call.text == "each" || call.text == "where") return over_list(call, std::move(scope));
  if (call.text == "beside") {
    if (!scope.beside.has_input) throw InputError(msg::no_run_beside());
    std::swap(scope.here, scope.beside);
    return work_out(call.items[0], scope);
  }
  const Figure first = work_out(call.items[0], scope);
  if (call.text == "if") return work_out(call.items[first.number().is_true() ? 1 : 2], scope);
  Viewpoint& here = scope.here;
  if (call.text == "at")
    here.step = find_moment(here.run(), parse_moment(first.text()), here.wanted_block).step;
  if (call.text == "in_chart") scope.chart = first.text();
  if (call.text == "in_block") here.choose_block(first.integer());
  return work_out(call.items[1], scope);
}

std::vector<Figure> all_worked_out(const std::vector<spec::Formula>& items, const FigureScope& scope) {
  return mapped<Figure>(items, [&](const spec::Formula& item) { return work_out(item, scope); });
}

Figure call_function(const spec::Formula& call, const FigureScope& scope) {
  if (const auto form = special_forms().find(call.text); form != special_forms().end()) {
    spec::check_argument_count(call.text, call.items.size(), form->second, form->second);
    return special_form(call, scope);
  }
  const auto function = all_functions().find(call.text);
  if (function == all_functions().end()) {
    auto names = mapped<std::string>(std::views::keys(all_functions()));
    for (const auto& entry : special_forms()) names.push_back(entry.first);
    throw InputError(msg::no_such_function(call.text, names));
  }
  spec::check_argument_count(call.text, call.items.size(), function->second.fewest, function->second.most);
  return function->second.call(scope, all_worked_out(call.items, scope));
}

Figure named_value(const std::string& name, const FigureScope& scope) {
  if (const auto bound = scope.bound.find(name); bound != scope.bound.end()) return bound->second;
  const Viewpoint& here = scope.here;
  if (const auto value = here.names.find(name); value != here.names.end())
    return Figure::whole(value->second);
  if (here.has_input && region_named(here, name)) return cell_meant(here, name, {});
  throw InputError(msg::no_such_figure_name(name, mapped<std::string>(std::views::keys(here.names))));
}

Figure operation_figure(const spec::Formula& syntax, const FigureScope& scope) {
  const std::string& symbol = syntax.text;
  const Figure left = work_out(syntax.items[0], scope);
  const auto right = [&] { return work_out(syntax.items[1], scope); };
  if ((symbol == "==" || symbol == "!=") && left.kind == Figure::Kind::text)
    return Figure::whole((left.text() == right().text()) == (symbol == "=="));
  return {.value = operate(symbol, left.number(), [&] { return right().number(); })};
}

}  // namespace

const diagrams::LoadedRun& Viewpoint::run() const {
  if (!has_input) throw InputError(msg::page_has_no_input());
  if (loaded == nullptr) throw RunPending{};
  return *loaded;
}

std::uint32_t Viewpoint::launch() const {
  if (replay().steps().empty()) throw InputError(msg::run_has_no_launch());
  return replay().steps().at(step).launch;
}

void Viewpoint::choose_block(std::int64_t number) {
  if (number < 0 || std::cmp_greater_equal(number, config().grid.count()))
    throw InputError(msg::no_such_block(number));
  wanted_block = number;
}

Figure work_out(const spec::Formula& syntax, const FigureScope& scope) {
  using Kind = spec::Formula::Kind;
  switch (syntax.kind) {
    case Kind::number: return {.value = syntax.number};
    case Kind::text: return Figure::of_text(syntax.text);
    case Kind::name: return named_value(syntax.text, scope);
    case Kind::call: return call_function(syntax, scope);
    case Kind::list: return Figure::of_list(all_worked_out(syntax.items, scope));
    case Kind::operation: return operation_figure(syntax, scope);
    case Kind::file: throw InputError(msg::figure_reads_file());
    case Kind::element: break;
  }
  const auto subscripts = mapped<std::int64_t>(all_worked_out(syntax.items, scope), &Figure::integer);
  return cell_meant(scope.here, syntax.text, subscripts);
}

Figure work_out(std::string_view expression, const FigureScope& scope) {
  return work_out(spec::parse_formula(expression), scope);
}

}  // namespace warpwalk::lesson
