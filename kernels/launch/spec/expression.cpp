#include "kernels/launch/spec/expression.hpp"

#include <algorithm>
#include <ranges>

#include "kernels/base/error.hpp"
#include "kernels/base/mapped.hpp"
#include "kernels/launch/spec/arithmetic.hpp"
#include "messages/formulas.hpp"

namespace warpwalk::spec {
namespace {

Number call(const Formula& formula, const NamedValues& names) {
  if (formula.text == "if") {
    check_argument_count(formula.text, formula.items.size(), 3, 3);
    return evaluate(formula.items[evaluate(formula.items[0], names).is_true() ? 1 : 2], names);
  }
  const auto function = number_functions().find(formula.text);
  if (function == number_functions().end()) {
    std::vector<std::string> known{"if"};
    for (const auto& entry : number_functions()) known.push_back(entry.first);
    throw InputError(msg::no_number_function(formula.text, known));
  }
  check_argument_count(formula.text, formula.items.size(), function->second.fewest, function->second.most);
  return function->second.call(
      mapped<Number>(formula.items, [&](const Formula& item) { return evaluate(item, names); }));
}

Number look_up(const std::string& name, const NamedValues& names) {
  if (const auto found = names.find(name); found != names.end()) return Number::of_integer(found->second);
  throw InputError(msg::unknown_name(name, mapped<std::string>(std::views::keys(names))));
}

}  // namespace

Number evaluate(const Formula& formula, const NamedValues& names) {
  switch (formula.kind) {
    case Formula::Kind::number: return formula.number;
    case Formula::Kind::name: return look_up(formula.text, names);
    case Formula::Kind::call: return call(formula, names);
    case Formula::Kind::operation: {
      const Number result = operate(formula.text, evaluate(formula.items[0], names),
                                    [&] { return evaluate(formula.items[1], names); });
      if (std::max(result.integer, -result.integer) >> 64 != 0) throw InputError(msg::result_overflows());
      return result;
    }
    case Formula::Kind::text: throw InputError(msg::text_not_number());
    case Formula::Kind::element: throw InputError(msg::subscript_outside_figure());
    case Formula::Kind::list: throw InputError(msg::list_not_number());
    case Formula::Kind::file: throw InputError(msg::file_not_number());
  }
  internal_error("a formula of no kind");
}

std::string fill_in(std::string_view text, const NamedValues& names) {
  std::string filled;
  for (std::size_t open = text.find('{'); open != std::string_view::npos; open = text.find('{')) {
    const std::size_t close = text.find('}', open);
    if (close == std::string_view::npos) throw InputError(msg::brace_not_closed());
    filled += text.substr(0, open);
    filled += to_string(evaluate(parse_formula(text.substr(open + 1, close - open - 1)), names));
    text.remove_prefix(close + 1);
  }
  return filled.append(text);
}

}  // namespace warpwalk::spec
