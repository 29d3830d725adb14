#include "visualizer/replay/source_code.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "kernels/base/words.hpp"

namespace warpwalk::replay {
namespace {

using Kind = Expression::Kind;
using Tokens = std::span<const SourceToken>;

// Bounds the parser's depth and time. A longer expression would not fit a caption.
constexpr std::size_t most_tokens = 96;

// `words` has a space at each end.
bool is_among(std::string_view word, std::string_view words) {
  for (std::size_t at = words.find(word); !word.empty() && at != std::string_view::npos;
       at = words.find(word, at + 1)) {
    if (at > 0 && words[at - 1] == ' ' && words.substr(at + word.size()).starts_with(' ')) return true;
  }
  return false;
}

bool is_number(std::string_view text) {
  if (text.starts_with('.')) text.remove_prefix(1);
  return !text.empty() && words::is_digit(text[0]);
}

bool is_identifier(std::string_view text) {
  return !text.empty() && words::is_name_character(text[0]) && !is_number(text);
}
bool is_type(std::string_view text) { return is_among(text, " int unsigned long size_t float double "); }

// 0 for what is no binary operator.
int precedence(std::string_view sign) {
  int level = 0;
  for (const char* signs :
       {" || ", " && ", " | ", " ^ ", " & ", " == != ", " < <= > >= ", " << >> ", " + - ", " * / % "}) {
    ++level;
    if (is_among(sign, signs)) return level;
  }
  return 0;
}

class Parser {
 public:
  explicit Parser(Tokens tokens) : rest_(tokens.first(std::min(tokens.size(), most_tokens))) {}

  [[nodiscard]] bool failed() const { return failed_; }
  [[nodiscard]] std::string_view peek(std::size_t ahead = 0) const {
    return ahead < rest_.size() ? rest_[ahead].text : "";
  }

  std::string take() {
    const std::string text(peek());
    failed_ = failed_ || rest_.empty();
    if (!rest_.empty()) rest_ = rest_.subspan(1);
    return text;
  }

  // An expression that one of `ends` follows.
  std::optional<Expression> whole(std::string_view ends) {
    Expression expression = choice();
    if (failed_ || !is_among(peek(), ends)) return std::nullopt;
    return expression;
  }

  Expression postfix() {
    Expression expression = primary();
    while (!failed_) {
      if (accept("[")) {
        expression = {Kind::subscript, "", {std::move(expression), closed("]")}};
      } else if (accept(".")) {
        if (expression.kind != Kind::name) {
          expression = {Kind::member, take(), {std::move(expression)}};
          continue;
        }
        expression.text += "." + take();
        if (peek() == "(" && peek(1) == ")") expression.text.append(take()).append(take());
      } else {
        break;
      }
    }
    return expression;
  }

 private:
  bool accept(std::string_view text) { return peek() == text && !take().empty(); }
  void expect(std::string_view text) { failed_ = take() != text || failed_; }

  Expression closed(std::string_view end) {
    Expression inner = choice();
    expect(end);
    return inner;
  }

  std::string type_until(std::string_view end) {
    std::string type;
    while (is_type(peek())) type += (type.empty() ? "" : " ") + take();
    expect(end);
    return type;
  }

  Expression primary() {
    const std::string first = take();
    if (failed_ || is_number(first)) return {Kind::number, first};
    if (first == "(") return {Kind::group, "", {closed(")")}};
    if (first == "static_cast" && accept("<")) return {Kind::cast, type_until(">"), {primary()}};
    failed_ = !is_identifier(first);
    if (is_type(first) && peek() == "(") return {Kind::cast, first, {primary()}};
    if (failed_ || !accept("(")) return {Kind::name, first};
    Expression call{Kind::call, first, {choice()}};
    while (accept(",")) call.parts.push_back(choice());
    expect(")");
    return call;
  }

  Expression prefix() {
    if (is_among(peek(), " - ! ~ ")) return {Kind::prefix, take(), {prefix()}};
    if (is_type(peek(1)) && peek(2) != "(" && accept("(")) return {Kind::cast, type_until(")"), {prefix()}};
    return postfix();
  }

  Expression infix(int least) {
    Expression left = prefix();
    for (int level = precedence(peek()); level >= least && !failed_; level = precedence(peek()))
      left = {Kind::infix, take(), {std::move(left), infix(level + 1)}};
    return left;
  }

  Expression choice() {
    Expression test = infix(1);
    if (failed_ || !accept("?")) return test;
    return {Kind::choice, "", {std::move(test), closed(":"), choice()}};
  }

  Tokens rest_;
  bool failed_ = false;
};

// What follows a target that `parser` has just read. `before` is the token ahead of the target.
std::optional<SourceAssignment> assignment_to(Expression target, std::string_view before, Parser& parser) {
  const std::string sign = is_among(before, " ++ -- ") ? std::string(before) : parser.take();
  if (sign == "=") return SourceAssignment{std::move(target), parser.whole(" ; , ) ")};
  std::optional<Expression> operand;
  if (is_among(sign, " ++ -- ")) {
    operand = Expression{Kind::number, "1"};
  } else if (is_among(sign, " += -= *= /= %= &= |= ^= <<= >>= ")) {
    operand = parser.whole(" ; , ) ");
  } else {
    return std::nullopt;
  }
  SourceAssignment assignment{.target = std::move(target), .compound = true};
  if (!operand) return assignment;
  const std::string operation = sign.substr(0, sign.size() - 1);
  if (operand->kind == Kind::choice ||
      (operand->kind == Kind::infix && precedence(operand->text) <= precedence(operation)))
    operand = Expression{Kind::group, "", {*operand}};
  assignment.value = Expression{Kind::infix, operation, {assignment.target, *operand}};
  return assignment;
}

// Where a token stands in the brackets of an `if`, a `while` or a `for`.
struct Clause {
  std::string_view keyword;  // Empty outside them.
  int number = 0;
};

Clause clause_at(Tokens tokens, std::size_t at) {
  Clause clause;
  int depth = 0;
  for (std::size_t k = at; k-- > 1;) {
    const std::string_view text = tokens[k].text;
    if (at - k >= most_tokens || is_among(text, " { } ")) break;
    if (text == ";" && depth == 0) ++clause.number;
    if (text == ")") ++depth;
    if (text != "(" || depth-- > 0) continue;
    if (is_among(tokens[k - 1].text, " if while for ")) clause.keyword = tokens[k - 1].text;
    break;
  }
  return clause;
}

// `first` and `end` bound a line.
std::optional<Expression> condition_in(Tokens tokens, std::size_t first, std::size_t end) {
  const Tokens line = tokens.subspan(first, end - first);
  const auto count = [&](std::string_view words) {
    return std::ranges::count_if(line, [&](const SourceToken& token) { return is_among(token.text, words); });
  };
  if (count(" ? switch assert ") > 0 || count(" if while for ") > 1) return std::nullopt;
  for (std::size_t k = std::max<std::size_t>(first, 1); k < end; ++k) {
    if (!is_among(tokens[k - 1].text, " ( ; ")) continue;
    const Clause clause = clause_at(tokens, k);
    if (clause.keyword.empty() || clause.number != (clause.keyword == "for" ? 1 : 0)) continue;
    std::optional<Expression> condition = Parser(tokens.subspan(k, end - k)).whole(" ; ) ");
    const std::string text = condition ? to_string(*condition) : "";
    std::ptrdiff_t own = 0;
    for (std::size_t at = 0; at < text.size(); ++at) own += is_among(text.substr(at, 2), " && || ") ? 1 : 0;
    const bool has_other_test = k == first && count(" if while for ") > 0;
    return own == count(" && || ") && !has_other_test ? condition : std::nullopt;
  }
  return std::nullopt;
}

// Whether the name at `at` is being declared as a whole number that cannot change.
bool declares_constant(Tokens tokens, std::size_t at) {
  bool is_constant = false;
  for (std::size_t k = at; k-- > 0;) {
    if (tokens[k].in_directive || is_among(tokens[k].text, " ; { } ")) break;
    if (is_among(tokens[k].text, " ( < float double __constant__ __device__ ")) return false;
    is_constant = is_constant || is_among(tokens[k].text, " const constexpr ");
  }
  return is_constant;
}

}  // namespace

std::size_t token_length(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  std::size_t end = 1;
  if (text[0] == '"' || text[0] == '\'') {
    while (end < text.size() && text[end] != text[0] && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
    return std::min(end + 1, text.size());
  }
  if (const bool number = is_number(text); number || is_identifier(text)) {
    const auto continues_number = [&](char c) {
      return c == '.' || c == '\'' || (text[end - 1] == 'e' && (c == '-' || c == '+'));
    };
    while (end < text.size() &&
           (words::is_name_character(text[end]) || (number && continues_number(text[end]))))
      ++end;
    return end;
  }
  for (const std::size_t length : {3, 2}) {
    if (is_among(text.substr(0, length),
                 " <<= >>= << >> <= >= == != && || ++ -- += -= *= /= %= &= |= ^= -> :: "))
      return std::min(length, text.size());
  }
  return 1;
}

std::string written_with(const Expression& expression, const std::vector<std::string>& parts) {
  const std::string& text = expression.text;
  switch (expression.kind) {
    case Kind::group: return fmt::format("({})", parts[0]);
    case Kind::prefix: return text + parts[0];
    case Kind::cast: return fmt::format("({}){}", text, parts[0]);
    case Kind::infix: return fmt::format("{} {} {}", parts[0], text, parts[1]);
    case Kind::choice: return fmt::format("{} ? {} : {}", parts[0], parts[1], parts[2]);
    case Kind::call: return fmt::format("{}({})", text, fmt::join(parts, ", "));
    case Kind::subscript: return fmt::format("{}[{}]", parts[0], parts[1]);
    case Kind::member: return fmt::format("{}.{}", parts[0], text);
    default: return text;
  }
}

std::string to_string(const Expression& expression) {
  std::vector<std::string> parts(expression.parts.size());
  std::ranges::transform(expression.parts, parts.begin(),
                         [](const Expression& part) { return to_string(part); });
  return written_with(expression, parts);
}

SourceCode::SourceCode(std::string_view text) {
  std::uint32_t line = 1;
  bool in_directive = false;
  while (!text.empty()) {
    const std::string_view token = text.substr(0, token_length(text));
    text.remove_prefix(token.size());
    if (token == "#") in_directive = true;
    if (token == "\n" && (tokens_.empty() || tokens_.back().text != "\\")) in_directive = false;
    if (std::isspace(static_cast<unsigned char>(token[0])) == 0 && !token.starts_with("//") &&
        !token.starts_with("/*"))
      tokens_.push_back({token, line, in_directive});
    line += std::ranges::count(token, '\n');
  }
}

LineCode SourceCode::line(std::uint32_t number) const {
  const auto found = std::ranges::equal_range(tokens_, number, {}, &SourceToken::line);
  const auto first = static_cast<std::size_t>(found.begin() - tokens_.begin());
  const std::size_t end = first + found.size();
  LineCode code{.condition = condition_in(tokens_, first, end)};
  for (std::size_t k = first; k < end; ++k) {
    const std::string_view before = k == 0 ? "" : tokens_[k - 1].text;
    if (!is_identifier(tokens_[k].text) || is_among(before, " . -> :: ")) continue;
    Parser parser(Tokens(tokens_).subspan(k));
    Expression target = parser.postfix();
    if (parser.failed()) continue;
    if (target.kind == Kind::subscript || target.kind == Kind::member) code.subscripts.push_back(target);
    if (std::optional<SourceAssignment> assignment = assignment_to(std::move(target), before, parser)) {
      const Clause clause = clause_at(tokens_, k);
      assignment->advances_loop = clause.keyword == "for" && clause.number == 2;
      code.assignments.push_back(std::move(*assignment));
    }
  }
  return code;
}

std::optional<Expression> SourceCode::constant(std::string_view name) const {
  std::optional<Expression> value;
  int definitions = 0;
  for (std::size_t k = 1; k + 1 < tokens_.size(); ++k) {
    if (tokens_[k].text != name) continue;
    const Tokens rest = Tokens(tokens_).subspan(k + 1);
    if (tokens_[k].in_directive && tokens_[k - 1].text == "define") {
      ++definitions;
      // A macro is pasted in, so only one that stands whole anywhere has a value.
      const auto body = std::ranges::equal_range(rest, tokens_[k].line, {}, &SourceToken::line);
      Parser parser({body.begin(), body.end()});
      Expression pasted = parser.postfix();
      if (!parser.failed() && parser.peek().empty()) value = std::move(pasted);
    } else if (tokens_[k].in_directive) {
      if (is_among(tokens_[k - 1].text, " ifndef ifdef undef defined ") ||
          (k > 1 && tokens_[k - 2].text == "defined"))
        return std::nullopt;
    } else if (rest[0].text == "=") {
      ++definitions;
      if (declares_constant(tokens_, k)) value = Parser(rest.subspan(1)).whole(" ; , ");
    }
  }
  return definitions == 1 ? value : std::nullopt;
}

}  // namespace warpwalk::replay
