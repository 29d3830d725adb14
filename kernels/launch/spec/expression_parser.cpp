#include <algorithm>
#include <array>
#include <utility>

#include "kernels/base/error.hpp"
#include "kernels/base/words.hpp"
#include "kernels/launch/spec/expression.hpp"
#include "messages/formulas.hpp"

namespace warpwalk::spec {
namespace {

// Bounds the depth of the tree, and so of every walk over it.
constexpr int deepest_expression = 200;

// Loosest first, and each symbol before any that it starts with. The power, ^, binds tighter than all of
// these and than a sign.
constexpr std::array<std::array<std::string_view, 6>, 6> operator_levels{
    {{"||"}, {"&&"}, {"<=", ">=", "==", "!=", "<", ">"}, {"<<", ">>"}, {"+", "-"}, {"*", "/", "%"}}};

Formula operation(std::string_view symbol, Formula left, Formula right) {
  Formula formula{Formula::Kind::operation, {}, std::string(symbol), {}};
  formula.items.push_back(std::move(left));
  formula.items.push_back(std::move(right));
  return formula;
}

class FormulaParser {
 public:
  explicit FormulaParser(std::string_view text) : rest_(text) {}

  Formula parse() {
    Formula formula = binary(0, 0);
    if (take(",")) throw InputError(msg::stray_comma());
    if (!rest_.empty()) expected(msg::an_operator());
    return formula;
  }

 private:
  [[noreturn]] void expected(const Cause& what) const {
    const std::string_view rest = words::trim(rest_);
    if (rest.empty()) throw InputError(msg::formula_ends_early(what));
    throw InputError(msg::formula_expected(what, rest));
  }

  bool take(std::string_view symbol) {
    rest_ = words::trim(rest_);
    if (symbol.empty() || !rest_.starts_with(symbol)) return false;
    rest_.remove_prefix(symbol.size());
    return true;
  }

  std::string_view take_operator(std::size_t level) {
    for (const std::string_view symbol : operator_levels.at(level)) {
      if (take(symbol)) return symbol;
    }
    return {};
  }

  Formula binary(std::size_t level, int depth) {
    if (level == operator_levels.size()) return signed_power(depth);
    Formula left = binary(level + 1, depth);
    for (auto symbol = take_operator(level); !symbol.empty(); symbol = take_operator(level)) {
      left = operation(symbol, std::move(left), binary(level + 1, ++depth));
    }
    return left;
  }

  Formula signed_power(int depth) {
    if (depth > deepest_expression) throw InputError(msg::formula_too_deep(deepest_expression));
    // Multiplying by -1, unlike subtracting from 0, keeps the sign of -0.0.
    if (take("-")) return operation("*", {.number = Number::of_integer(-1)}, signed_power(depth + 1));
    if (take("!")) return operation("==", {}, signed_power(depth + 1));
    if (take("+")) return signed_power(depth + 1);
    Formula base = primary(depth);
    if (take("^") || take("**")) return operation("^", std::move(base), signed_power(depth + 1));
    return base;
  }

  Formula primary(int depth) {
    if (take("[")) return {Formula::Kind::list, {}, "", items("]", depth)};
    if (take("{")) return {Formula::Kind::list, {}, "", items("}", depth)};
    if (take("(")) return enclosed(")", depth);
    if (take("'")) {
      const std::string_view text = rest_.substr(0, rest_.find('\''));
      rest_.remove_prefix(text.size());
      if (!take("'")) expected(msg::a_closing_quote());
      return {Formula::Kind::text, {}, std::string(text), {}};
    }
    const std::string_view word = take_word();
    if (word.empty()) expected(msg::a_value());
    if (words::is_digit(word.front()) || word.front() == '.') return {.number = literal(word)};
    if (take("(")) return {Formula::Kind::call, {}, std::string(word), items(")", depth)};
    Formula named{Formula::Kind::element, {}, std::string(word), {}};
    while (take("[")) named.items.push_back(enclosed("]", depth));
    if (!named.items.empty()) return named;
    if (const auto constant = parse_number(word)) return {.number = *constant};
    return {Formula::Kind::name, {}, std::string(word), {}};
  }

  Formula enclosed(std::string_view closer, int depth) {
    Formula inner = binary(0, depth + 1);
    if (!take(closer)) expected(msg::a_closer(closer, false));
    return inner;
  }

  std::vector<Formula> items(std::string_view closer, int depth) {
    std::vector<Formula> found;
    while (!take(closer)) {
      if (rest_.empty()) expected(msg::a_closer(closer, false));
      found.push_back(binary(0, depth + 1));
      if (!take(",") && !rest_.starts_with(closer)) expected(msg::a_closer(closer, true));
    }
    return found;
  }

  std::string_view take_word() {
    const bool is_decimal = !rest_.empty() && (words::is_digit(rest_[0]) || rest_[0] == '.') &&
                            !rest_.starts_with("0x") && !rest_.starts_with("0X");
    std::size_t length = 0;
    for (; length < rest_.size(); ++length) {
      const char c = rest_[length];
      const bool signs_exponent =
          is_decimal && (c == '-' || c == '+') && (rest_[length - 1] == 'e' || rest_[length - 1] == 'E');
      if (!words::is_name_character(c) && c != '.' && !signs_exponent) break;
    }
    const std::string_view word = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return word;
  }

  // C's suffixes, as in 2.5f and 10ull, are allowed and mean nothing: the kernel gives the type.
  static Number literal(std::string_view word) {
    if (const auto number = parse_number(word)) return *number;
    const bool is_hex = words::lower_case(word).starts_with("0x");
    const auto number = parse_number(word.substr(0, word.find_last_not_of(is_hex ? "uUlL" : "uUlLfF") + 1));
    if (!number) throw InputError(msg::not_a_number(word));
    return *number;
  }

  std::string_view rest_;
};

}  // namespace

Formula parse_formula(std::string_view text) {
  text = words::trim(text);
  if (text.starts_with('@')) return {Formula::Kind::file, {}, std::string(text.substr(1)), {}};
  return FormulaParser(text).parse();
}

std::vector<const Formula*> flatten(const Formula& formula) {
  if (formula.kind != Formula::Kind::list) return {&formula};
  std::vector<const Formula*> leaves;
  for (const Formula& item : formula.items) std::ranges::copy(flatten(item), std::back_inserter(leaves));
  return leaves;
}

}  // namespace warpwalk::spec
