#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "kernels/base/words.hpp"
#include "kernels/compiler/text.hpp"
#include "kernels/launch/suggestion/host_reader.hpp"

namespace warpwalk::suggestion {
namespace {

struct Operator {
  std::string_view text;
  int precedence = 0;  // 0 for assignments, 1 for ?, and -1 for what is not binary.
};

// Longer ones first.
constexpr auto host_operators = std::to_array<Operator>(
    {{"<<=", 0}, {">>=", 0}, {"++", -1}, {"--", -1}, {"+=", 0}, {"-=", 0}, {"*=", 0}, {"/=", 0},
     {"%=", 0},  {"|=", 0},  {"&=", 0},  {"||", 2},  {"&&", 3}, {"==", 7}, {"!=", 7}, {"<=", 8},
     {">=", 8},  {"<<", 9},  {">>", 9},  {"=", 0},   {"?", 1},  {"|", 4},  {"^", 5},  {"&", 6},
     {"<", 8},   {">", 8},   {"+", 10},  {"-", 10},  {"*", 11}, {"/", 11}, {"%", 11}});

Operator operator_at(TokenSpan tokens, std::size_t at) {
  if (tokens[at].kind != Token::Kind::punctuation) return {"", -1};
  std::string text(tokens[at].text);
  for (std::size_t k = 1; k < 3 && at + k < tokens.size(); ++k) {
    if (tokens[at + k].text.data() != tokens[at].text.data() + k) break;
    text += tokens[at + k].text;
  }
  for (const Operator& known : host_operators) {
    if (text.starts_with(known.text) && tokens[at].text.size() == 1) return known;
  }
  return {"", -1};
}

// 0 if it is not one of the language's or CUDA's.
double built_in_size(std::string_view type) {
  if (type.starts_with("std :: ")) type.remove_prefix(7);
  const auto has = [&](std::string_view word) { return compiler::contains(type, word); };
  if (type.ends_with("_t") && (type.starts_with("int") || type.starts_with("uint")))
    return words::real_number(type.substr(type.find('t') + 1, type.size() - type.find('t') - 3)).value_or(0) /
           8;
  if (has("bfloat16")) return type.ends_with("162") ? 4 : 2;
  double count = 1;
  if (!type.empty() && words::is_digit(type.back())) {
    count = type.back() - '0';
    type.remove_suffix(1);
  }
  type = has("long") ? "long" : has("short") ? "short" : type.substr(type.rfind(' ') + 1);
  if (is_any_of(type, {"char", "uchar", "bool"})) return count;
  if (is_any_of(type, {"short", "half", "__half"})) return 2 * count;
  if (is_any_of(type, {"int", "uint", "unsigned", "float"})) return 4 * count;
  return is_any_of(type, {"long", "double", "size_t"}) ? 8 * count : 0;
}

// (int) or (float*), as opposed to (n).
bool is_cast(TokenSpan held) {
  return !held.empty() && held[0].is_name() &&
         (held.back() == "*" || (held.back().is_name() && built_in_size(held.back().text) != 0));
}

bool is_number_token(const Token& token) { return words::is_digit(token.text[0]); }

// 1e-5f and .5 are several tokens.
Value number_in(TokenSpan tokens) {
  std::string text = tokens[0] == "." ? "0" : "";
  for (const Token& token : tokens) text += words::lower_case(token.text);
  std::erase(text, '\'');
  if (text.starts_with("0x")) {
    std::uint64_t number = 0;
    std::from_chars(text.data() + 2, text.data() + text.size(), number, 16);
    return {static_cast<double>(number)};
  }
  text.erase(text.find_last_not_of("ulf") + 1);
  return {words::real_number(text.ends_with('.') ? text + '0' : text),
          text.find_first_of(".e") == std::string::npos};
}

std::optional<double> apply_to_bits(std::string_view op, double a, double b) {
  constexpr double largest = 9e15;
  if (std::abs(a) > largest || std::abs(b) > largest) return std::nullopt;
  const auto x = static_cast<std::int64_t>(a);
  const auto y = static_cast<std::int64_t>(b);
  if (op == "<<" || op == ">>") {
    if (y < 0 || y > 62) return std::nullopt;
    return std::floor(std::ldexp(a, static_cast<int>(op == "<<" ? y : -y)));
  }
  return static_cast<double>(op == "&" ? x & y : op == "|" ? x | y : x ^ y);
}

Value combined(std::string_view op, const Value& left, const Value& right) {
  if (left.buffer && op == "+" && right.number == 0) return left;
  for (const Value* side : {&left, &right}) {
    if (side->number && op == (*side->number == 0 ? "&&" : "||")) return {op == "||"};
  }
  if (!left.number || !right.number) return {};
  const double a = *left.number;
  const double b = *right.number;
  const bool is_integer = left.is_integer && right.is_integer;
  if (op == "+") return {a + b, is_integer};
  if (op == "-") return {a - b, is_integer};
  if (op == "*") return {a * b, is_integer};
  if (op == "/" || op == "%") {
    if (b == 0) return {};
    return {op == "%" ? std::fmod(a, b) : is_integer ? std::trunc(a / b) : a / b, is_integer};
  }
  if (op == "&&" || op == "||") return {op == "&&"};
  if (is_any_of(op, {"<<", ">>", "&", "|", "^"})) return {apply_to_bits(op, a, b)};
  if (op == "!=") return {a != b};
  return {a == b ? op.ends_with('=') : op[0] == (a < b ? '<' : '>')};
}

// The operator that is applied last, and its place; or a precedence of -1.
std::pair<Operator, std::size_t> outermost_operator(TokenSpan tokens) {
  std::pair<Operator, std::size_t> outermost{{"", -1}, 0};
  bool follows_operand = false;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::size_t end = end_of_group(tokens, at);
    const Operator op = end == at ? operator_at(tokens, at) : Operator{"", -1};
    if (op.text.empty()) {
      const bool awaits_exponent = is_number_token(tokens[at]) && !tokens[at].text.starts_with("0x") &&
                                   (tokens[at].text.ends_with('e') || tokens[at].text.ends_with('E'));
      follows_operand = !awaits_exponent && !is_any_of(tokens[at].text, {"!", "~", ":"}) &&
                        (follows_operand || tokens[at] != "(" || !is_cast(inside(tokens, at)));
      at = end;
      continue;
    }
    const int lowest = outermost.first.precedence;
    // Assignments and ? group to the right.
    if (follows_operand && op.precedence >= 0 && (lowest < 0 || (op.precedence <= lowest && lowest > 1)))
      outermost = {op, at};
    if (op.precedence >= 0) follows_operand = false;
    at += op.text.size() - 1;
  }
  return outermost;
}

}  // namespace

bool is_any_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) != 0;
}

TokenSpan inside(TokenSpan tokens, std::size_t open) {
  const std::size_t close = end_of_group(tokens, open);
  return close == open ? TokenSpan() : tokens.subspan(open + 1, close - open - 1);
}

const Value* Value::member(std::string_view wanted) const {
  const auto found = std::ranges::find(members, wanted, &Value::name);
  return found == members.end() ? nullptr : &*found;
}

Value converted(Value value, std::string_view type) {
  if (type == "dim3" && value.members.empty()) return constructed(type, {std::move(value)});
  if (!value.number || built_in_size(type) == 0) return value;
  value.is_integer = !compiler::contains_any(type, {"float", "double", "half"});
  if (value.is_integer) value.number = std::trunc(*value.number);
  return value;
}

Value constructed(std::string_view type, std::vector<Value> arguments) {
  if (type == "dim3" && (arguments.empty() || arguments[0].members.empty())) {
    arguments.resize(3, {1});
    for (std::size_t axis = 0; axis < 3; ++axis) {
      arguments[axis] = converted(arguments[axis], "int");
      arguments[axis].name = std::string_view("xyz").substr(axis, 1);
    }
    return {.members = std::move(arguments)};
  }
  if (compiler::contains(type, "vector <") && !arguments.empty())
    return {.members = {{.number = arguments[0].number, .name = "size"}}};
  return arguments.size() == 1 && (type == "dim3" || built_in_size(type) != 0) ? converted(arguments[0], type)
                                                                               : Value{};
}

Value HostReader::evaluate(TokenSpan tokens) {
  const Step step(*this, tokens);
  if (tokens.empty() || !step.is_allowed()) return {};
  const auto [op, at] = outermost_operator(tokens);
  if (op.precedence < 0) return evaluate_operand(tokens);
  const TokenSpan left = tokens.first(at);
  const TokenSpan right = tokens.subspan(at + op.text.size());
  if (op.text == "=") return assign(left, named_value(left.back().text, right));
  const Value first = evaluate(left);
  if (op.text == "?") {
    const std::size_t colon = right.empty() ? 0 : split_at(right, ":")[0].size();
    if (!first.number || colon == right.size()) return {};
    return evaluate(*first.number != 0 ? right.first(colon) : right.subspan(colon + 1));
  }
  // As in cin >> n.
  if (op.text == ">>" && !first.number &&
      std::ranges::count(left, std::string_view("cin"), &Token::text) != 0)
    return assign(right, {});
  const Value second = evaluate(right);
  if (op.precedence > 0) return combined(op.text, first, second);
  return assign(left, combined(op.text.substr(0, op.text.size() - 1), first, second));
}

Value HostReader::evaluate_operand(TokenSpan tokens) {
  const Token& first = tokens[0];
  const TokenSpan rest = tokens.subspan(1);
  if (is_number_token(first) || first == ".") return number_in(tokens);
  if (tokens.size() > 2) {
    for (const std::size_t at : {std::size_t{0}, tokens.size() - 2}) {
      const Operator op = operator_at(tokens, at);
      if (op.text != "++" && op.text != "--") continue;
      const TokenSpan target = at == 0 ? tokens.subspan(2) : tokens.first(at);
      const Value before = evaluate(target);
      const Value after = assign(target, combined(op.text.substr(1), before, {1}));
      return at == 0 ? after : before;
    }
  }
  if (first == "-" || first == "+") return combined(first.text, {0}, evaluate(rest));
  if (first == "!") return combined("==", {0}, evaluate(rest));
  if (first == "~") return combined("-", {-1}, evaluate(rest));
  // A pointer to a variable stands for the variable, and &buffer[0] for the buffer.
  if (first == "&" && rest.size() > 3 && rest[1] == "[") {
    if (const Value array = evaluate(rest.first(1)); array.buffer)
      return combined("+", array, evaluate(inside(rest, 1)));
  }
  if (first == "&" || first == "*") return evaluate(rest);
  if (first == "sizeof" && !rest.empty()) return size_of(rest[0] == "(" ? inside(rest, 0) : rest);
  if (first == "{") return constructed("dim3", evaluate_all(split_at(inside(tokens, 0))));
  if (first != "(") return evaluate_postfix(tokens);
  const TokenSpan after = tokens.subspan(end_of_group(tokens, 0) + 1);
  if (after.empty()) return evaluate(inside(tokens, 0));
  return converted(evaluate(after), type_named(inside(tokens, 0)));
}

Value HostReader::evaluate_postfix(TokenSpan tokens) {
  while (tokens.size() > 2 && tokens[1] == "::") tokens = tokens.subspan(2);
  if (tokens[0] == "true" || tokens[0] == "false") return {tokens[0] == "true"};
  if (tokens[0] == "nullptr" || tokens[0] == "NULL") return {0};
  Call call{tokens[0].text};
  std::size_t at = 1;
  if (at < tokens.size() && tokens[at] == "<") {
    call.template_arguments = split_at(inside(tokens, at));
    at = end_of_group(tokens, at) + 1;
  }
  if (at < tokens.size() && tokens[at] == "<<<") {
    const std::size_t end = end_of_group(tokens, at);
    if (end > at + 2 && end + 1 < tokens.size())
      launch(tokens.first(at), split_at(tokens.subspan(at + 1, end - at - 3)),
             split_at(inside(tokens, end + 1)));
    return {};
  }
  if (at < tokens.size() && (tokens[at] == "(" || tokens[at] == "{")) {
    call.arguments = split_at(inside(tokens, at));
    const Value result = make_call(call);
    return end_of_group(tokens, at) + 1 == tokens.size() ? result : Value{};
  }
  // v.size() is kept as a member.
  if (tokens.size() > 4 && tokens[tokens.size() - 3] == "size" && tokens.back() == ")")
    tokens = tokens.first(tokens.size() - 2);
  const Value* found = place(tokens);
  return found == nullptr ? Value{} : *found;
}

std::vector<Value> HostReader::evaluate_all(const std::vector<TokenSpan>& items) {
  std::vector<Value> values;
  values.reserve(items.size());
  for (const TokenSpan item : items) values.push_back(evaluate(item));
  return values;
}

Value HostReader::assign(TokenSpan target, Value value) {
  // A value that holds itself could double in size with each statement.
  for (Value& member : value.members) member.members.clear();
  Value* found = place(target);
  if (found == nullptr) return value;
  value = converted(std::move(value), found->type);
  value.name = found->name;
  value.type = found->type;
  *found = value;
  for (std::size_t k = 0; is_uncertain_ && k < variables_.size(); ++k) {
    const auto is_found = [&](const Value& member) { return &member == found; };
    if (is_found(variables_[k]) || std::ranges::any_of(variables_[k].members, is_found))
      assigned_.push_back(k);
  }
  return value;
}

Value* HostReader::variable(std::string_view name) {
  for (std::size_t k = variables_.size(); k-- > 0;) {
    if (variables_[k].name == name && (k >= frame_ || k < global_count_)) return &variables_[k];
  }
  return nullptr;
}

// A variable, or a member or item of one, after any casts, & and *. Null for anything else.
Value* HostReader::place(TokenSpan tokens) {
  while (!tokens.empty() && (!tokens[0].is_name() || tokens[0].text.ends_with("_cast"))) {
    const bool opens = tokens.size() > 1 && tokens[0].is_name();
    const std::size_t end = end_of_group(tokens, opens ? 1 : 0);
    tokens = tokens[0] == "(" && end + 1 == tokens.size() ? inside(tokens, 0) : tokens.subspan(end + 1);
  }
  if (tokens.empty()) return nullptr;
  std::optional<double> index;
  if (tokens.size() > 1 && tokens[1] == "[" && end_of_group(tokens, 1) + 1 == tokens.size())
    index = evaluate(inside(tokens, 1)).number;
  Value* whole = variable(tokens[0].text);
  if (whole == nullptr || tokens.size() == 1) return whole;
  if (index >= 0 && index < whole->members.size()) {
    Value& item = whole->members[static_cast<std::size_t>(index.value_or(0))];
    return item.name.empty() ? &item : nullptr;
  }
  if (tokens.size() != 3 || (tokens[1] != "." && tokens[1] != "->")) return nullptr;
  const auto found = std::ranges::find(whole->members, tokens[2].text, &Value::name);
  return found != whole->members.end() ? &*found
                                       : &whole->members.emplace_back(Value{.name = tokens[2].text});
}

std::string HostReader::type_named(TokenSpan tokens) {
  std::string type;
  for (const Token& token : tokens) {
    if (is_any_of(token.text, {"const", "constexpr", "static", "volatile", "struct", "inline", "*", "&"}))
      continue;
    const Value* alias = variable(token.text);
    if (!type.empty()) type += ' ';
    type += alias != nullptr && alias->is_type ? alias->type : token.text;
  }
  constexpr std::size_t longest = 200;
  return type.substr(0, longest);
}

Value HostReader::size_of(TokenSpan tokens) {
  if (tokens.empty() || tokens.back() == "*") return {8};
  std::string type = type_named(tokens);
  Value count{1};
  const Value* named = variable(tokens[tokens[0] == "*" && tokens.size() > 1 ? 1 : 0].text);
  if (named != nullptr && !named->is_type) {
    type = named->type;
    if (const Value* length = named->member("size"); length != nullptr && tokens.size() == 1) count = *length;
  }
  const auto known = sizes_.find(type);
  const double size = known == sizes_.end() ? built_in_size(type) : known->second;
  return size == 0 ? Value{} : combined("*", count, {size});
}

}  // namespace warpwalk::suggestion
