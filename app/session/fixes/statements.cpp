#include "app/session/fixes/statements.hpp"

#include <algorithm>

namespace warpwalk::fixes {
namespace {

// Deeper statements are not looked into, which keeps a long `else if` chain off the stack.
constexpr int deepest_statement = 200;

// As against a namespace, a class or an initializer.
bool opens_function(compiler::TokenSpan tokens, std::size_t brace) {
  for (std::size_t at = brace; at-- > 0;) {
    const compiler::Token& token = tokens[at];
    if (token == ")") return true;
    if (token == ";" || token == "{" || token == "}" || token == "=") break;
  }
  return false;
}

}  // namespace

Statements::Statements(std::string_view source) : source_(source), tokens_(compiler::tokenise(source).code) {
  for (std::size_t at = 0; at < tokens_.size();) {
    if (tokens_[at] != "{" || !opens_function(tokens_, at)) {
      ++at;
      continue;
    }
    functions_.push_back(static_cast<std::uint32_t>(statements_.size()));
    at = read(at, tokens_.size(), no_index);
  }
}

std::uint32_t Statements::add(Statement::Kind kind, std::size_t first, std::uint32_t parent) {
  const auto index = static_cast<std::uint32_t>(statements_.size());
  statements_.push_back({kind, first, first, parent});
  if (parent != no_index) statements_[parent].children.push_back(index);
  return index;
}

// One token, or all that a bracket holds.
std::size_t Statements::skip(std::size_t at, std::size_t end) const {
  if (at >= end) return end;
  const bool opens = tokens_[at] == "(" || tokens_[at] == "[" || tokens_[at] == "{";
  return std::min((opens ? compiler::closing_bracket(tokens_, at) : at) + 1, end);
}

std::size_t Statements::skip_simple(std::size_t at, std::size_t end) const {
  while (at < end && tokens_[at] != ";") at = skip(at, end);
  return std::min(at + 1, end);
}

std::size_t Statements::read_body(std::size_t at, std::size_t end, std::uint32_t parent) {
  if (at >= end) return end;
  if (tokens_[at] == "{") return read(at, end, parent);
  const std::uint32_t block = add(Statement::Kind::bare_block, at, parent);
  at = read(at, end, block);
  statements_[block].last = at - 1;
  return at;
}

std::size_t Statements::read(std::size_t at, std::size_t end, std::uint32_t parent) {
  using enum Statement::Kind;
  const auto is = [&](std::size_t token, std::string_view text) {
    return token < end && tokens_[token] == text;
  };
  const std::size_t header = is(at + 1, "constexpr") ? at + 2 : at + 1;
  const std::size_t body = skip(header, end);
  const std::uint32_t index = add(simple, at, parent);
  const bool is_too_deep = ++depth_ > deepest_statement;
  if (is_too_deep) {
    at = end;
  } else if (is(at, "{")) {
    statements_[index].kind = block;
    const std::size_t after = skip(at, end);
    for (++at; at + 1 < after;) at = read(at, after - 1, index);
    at = after;
  } else if (is(at, "if") || is(at, "switch")) {
    statements_[index].kind = branch;
    at = read_body(body, end, index);
    if (is(at, "else")) at = read_body(at + 1, end, index);
  } else if (is(at, "do")) {
    statements_[index].kind = loop;
    at = skip_simple(read_body(at + 1, end, index), end);
  } else if (is(at, "for") || is(at, "while") || (is(header, "(") && is(body, "{"))) {
    // The last is a macro that stands for a loop's first line.
    statements_[index].kind = loop;
    at = read_body(body, end, index);
  } else {
    at = skip_simple(at, end);
  }
  --depth_;
  statements_[index].last = at - 1;
  return at;
}

std::size_t Statements::token_before(Gap gap) const {
  const Statement& block = statements_.at(gap.block);
  if (gap.index > 0) return statements_[block.children.at(gap.index - 1)].last;
  return block.kind == Statement::Kind::block ? block.first : block.first - 1;
}

bool Statements::is_loop_body(std::uint32_t block) const {
  const std::uint32_t parent = statements_.at(block).parent;
  return parent != no_index && statements_[parent].kind == Statement::Kind::loop;
}

bool Statements::collect(std::uint32_t index, int line, Nesting& around, std::vector<Nesting>& found) const {
  const Statement& statement = statements_[index];
  if (line < tokens_[statement.first].line || line > tokens_[statement.last].line) return false;
  bool is_inside = false;
  for (std::size_t k = 0; k < statement.children.size(); ++k) {
    if (statement.is_block()) around.push_back({index, k});
    is_inside = collect(statement.children[k], line, around, found) || is_inside;
    if (statement.is_block()) around.pop_back();
  }
  if (is_inside || statement.is_block()) return is_inside;
  found.push_back(around);
  return true;
}

std::vector<Nesting> Statements::on_line(std::uint32_t line) const {
  std::vector<Nesting> found;
  Nesting around;
  for (const std::uint32_t function : functions_) collect(function, static_cast<int>(line), around, found);
  return found;
}

}  // namespace warpwalk::fixes
