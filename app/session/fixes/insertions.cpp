#include "app/session/fixes/insertions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "kernels/base/words.hpp"
#include "messages/fixes.hpp"

namespace warpwalk::fixes {
namespace {

using compiler::text_of;
using compiler::Token;
using compiler::TokenSpan;

// `if (condition) target operation= value;`
struct AssignmentParts {
  TokenSpan condition;  // Empty with no `if`.
  TokenSpan target;
  TokenSpan operation;  // Empty for a plain `=`.
  TokenSpan value;
};

bool is_one_of(const Token& token, std::string_view marks) {
  return token.kind == Token::Kind::punctuation && token.text.size() == 1 &&
         marks.find(token.text) != std::string_view::npos;
}

// The first of these marks outside all brackets, or the end.
std::size_t find_outer(TokenSpan tokens, std::string_view marks) {
  std::size_t at = 0;
  for (; at < tokens.size() && !is_one_of(tokens[at], marks); ++at) {
    if (is_one_of(tokens[at], "([{")) at = compiler::closing_bracket(tokens, at);
  }
  return std::min(at, tokens.size());
}

bool may_have_effects(TokenSpan tokens) {
  for (std::size_t at = 1; at < tokens.size(); ++at) {
    const Token& before = tokens[at - 1];
    const bool calls = tokens[at] == "(" && before.is_name() && !before.text.starts_with("get_");
    const bool steps = is_one_of(before, "+-") && tokens[at] == before.text;
    const bool assigns =
        tokens[at] == "=" && !is_one_of(before, "=!<>") && (at + 1 == tokens.size() || tokens[at + 1] != "=");
    if (calls || steps || assigns) return true;
  }
  return false;
}

std::optional<AssignmentParts> assignment_after(const Statements& code, Gap gap) {
  AssignmentParts parts;
  const Statement* statement = &code.after(gap);
  if (code.tokens()[statement->first] == "if" && code.tokens()[statement->first + 1] == "(") {
    if (statement->children.size() != 1 || code[statement->children[0]].children.size() != 1)
      return std::nullopt;
    const std::size_t open = statement->first + 1;
    parts.condition =
        code.tokens().subspan(open + 1, compiler::closing_bracket(code.tokens(), open) - open - 1);
    statement = &code.after({statement->children[0], 0});
  }
  if (statement->kind != Statement::Kind::simple || code.tokens()[statement->last] != ";")
    return std::nullopt;
  const TokenSpan tokens = code.tokens().subspan(statement->first, statement->last - statement->first);
  const std::size_t equals = find_outer(tokens, "=");
  if (equals + 1 >= tokens.size() || find_outer(tokens, ",") != tokens.size()) return std::nullopt;
  std::size_t operation = equals;
  while (operation > 0 && is_one_of(tokens[operation - 1], "+-*/%&|^<>")) --operation;
  parts.target = tokens.first(operation);
  parts.operation = tokens.subspan(operation, equals - operation);
  parts.value = tokens.subspan(equals + 1);
  if (operation == 0 || may_have_effects(parts.target) || may_have_effects(parts.condition))
    return std::nullopt;
  return parts;
}

std::string bracketed_if(TokenSpan tokens, std::string_view marks) {
  const std::string text(text_of(tokens));
  return find_outer(tokens, marks) == tokens.size() ? text : "(" + text + ")";
}

// What the assignment would store.
std::string stored_value(const AssignmentParts& parts) {
  std::string value(text_of(parts.value));
  if (!parts.operation.empty()) {
    value = fmt::format("{} {} {}", text_of(parts.target), text_of(parts.operation),
                        bracketed_if(parts.value, "+-*/%&|^<>=?"));
  }
  return parts.condition.empty() ? value
                                 : fmt::format("{} ? {} : 0", bracketed_if(parts.condition, "?,"), value);
}

// Goes through the statements in order, so that edits at one position come out in theirs.
class EditWriter {
 public:
  EditWriter(const Statements& code, const Insertions& insertions) : code_(code), insertions_(insertions) {}

  std::vector<SourceEdit> write() && {
    for (const std::uint32_t function : code_.functions()) visit(function);
    return std::move(edits_);
  }

 private:
  [[nodiscard]] std::size_t start_of(const Token& token) const {
    return static_cast<std::size_t>(token.text.data() - source_.data());
  }
  [[nodiscard]] std::size_t end_of(const Token& token) const { return start_of(token) + token.text.size(); }
  [[nodiscard]] std::size_t line_start(std::size_t at) const { return source_.substr(0, at).rfind('\n') + 1; }
  [[nodiscard]] bool starts_line(std::size_t token) const {
    return token == 0 || tokens_[token - 1].line != tokens_[token].line;
  }

  [[nodiscard]] std::string indent_at(std::size_t token) const {
    const std::string_view line = source_.substr(line_start(start_of(tokens_[token])));
    return std::string(line.substr(0, line.find_first_not_of(" \t")));
  }

  void replace(std::size_t from, std::size_t to, std::string text) {
    const auto line = [&](std::size_t at) {
      return static_cast<std::uint32_t>(std::ranges::count(source_.substr(0, at), '\n') + 1);
    };
    const auto column = [&](std::size_t at) { return static_cast<std::uint32_t>(at - line_start(at) + 1); };
    // Once something has gone on a new line, what follows it must stay behind it.
    from = std::max(from, done_);
    done_ = std::max(to, from);
    edits_.push_back({line(from), column(from), line(done_), column(done_), std::move(text)});
  }

  // On a line of its own if it has an indent, and no code or open comment follows the token on its line.
  void insert_after(std::size_t token, const std::optional<std::string>& indent, const std::string& text) {
    const std::size_t at = end_of(tokens_[token]);
    const std::size_t line_end = std::min(source_.find_first_of("\r\n", at), source_.size());
    const std::string_view rest = words::trim(source_.substr(at, line_end - at));
    const bool is_clear = rest.empty() || (rest.starts_with("//") && !rest.ends_with('\\')) ||
                          (rest.starts_with("/*") && rest.find("*/") + 2 == rest.size());
    if (is_clear && indent) {
      replace(line_end, line_end, "\n" + *indent + text);
    } else {
      replace(at, at, " " + text);
    }
  }

  std::string unused_name() {
    for (;;) {
      std::string name = ++names_ == 1 ? "next" : fmt::format("next{}", names_);
      if (std::ranges::count(tokens_, name, &Token::text) == 0) return name;
    }
  }

  void write_gap(Gap gap, const std::optional<std::string>& indent) {
    const std::size_t before = code_.token_before(gap);
    // A plain barrier sorts first, and so comes ahead of a split's read.
    for (auto it = insertions_.lower_bound({gap}); it != insertions_.end() && it->gap == gap; ++it) {
      const std::optional<AssignmentParts> parts =
          it->split_type.empty() ? std::nullopt : assignment_after(code_, gap);
      const std::string name = parts ? unused_name() : "";
      if (parts)
        insert_after(before, indent,
                     fmt::format("const {} {} = {};", it->split_type, name, stored_value(*parts)));
      insert_after(before, indent, it->barrier + ";");
      if (parts) replace(end_of(parts->target.back()), end_of(parts->value.back()), " = " + name);
    }
  }

  void visit(std::uint32_t index) {
    const Statement& statement = code_[index];
    const auto first = insertions_.lower_bound({{index, 0}});
    const bool is_changed = first != insertions_.end() && first->gap.block == index;
    std::optional<std::string> indent;
    if (is_changed && starts_line(code_.after({index, 0}).first))
      indent = indent_at(code_.after({index, 0}).first);
    const bool needs_braces = is_changed && statement.kind == Statement::Kind::bare_block;
    if (needs_braces) insert_after(statement.first - 1, std::nullopt, "{");
    for (std::size_t k = 0; k <= statement.children.size(); ++k) {
      if (is_changed) write_gap({index, k}, indent);
      if (k < statement.children.size()) visit(statement.children[k]);
    }
    if (needs_braces)
      insert_after(statement.last, indent ? std::optional(indent_at(code_[statement.parent].first)) : indent,
                   "}");
  }

  const Statements& code_;
  const Insertions& insertions_;
  std::string_view source_ = code_.source();
  TokenSpan tokens_ = code_.tokens();
  std::vector<SourceEdit> edits_;
  std::size_t done_ = 0;  // The source up to here is dealt with.
  int names_ = 0;
};

Message place_of(const Statements& code, Gap gap) {
  const TokenSpan tokens = code.tokens();
  const Statement& block = code[gap.block];
  const std::size_t before = code.token_before(gap);
  const int line = tokens[before].line;
  const int header = block.parent == no_index ? 0 : tokens[code[block.parent].first].line;
  Message place = msg::between_lines(line, tokens[before + 1].line);
  if (code.is_loop_body(gap.block) && gap.index == block.children.size()) {
    place = msg::at_loop_end(header);
  } else if (line == tokens[before + 1].line) {
    const std::size_t first = gap.index == 0 ? before : code.after({gap.block, gap.index - 1}).first;
    const TokenSpan previous = tokens.subspan(first, before - first + 1);
    place =
        msg::within_line(line, text_of({std::ranges::find(previous, line, &Token::line), previous.end()}));
  }
  return block.kind == Statement::Kind::bare_block ? msg::with_braces(place, header) : place;
}

}  // namespace

bool can_split(const Statements& code, Gap gap) { return assignment_after(code, gap).has_value(); }

std::vector<SourceEdit> edits_for(const Statements& code, const Insertions& insertions) {
  return EditWriter(code, insertions).write();
}

Message advice_on(const Statements& code, const Insertions& insertions) {
  std::vector<Insertion> in_order(insertions.begin(), insertions.end());
  std::ranges::stable_sort(in_order, {}, [&](const Insertion& each) { return code.token_before(each.gap); });
  std::map<std::string, std::vector<Message>> splits;
  std::map<std::string, std::vector<Message>> places;
  for (const Insertion& each : in_order) {
    if (each.split_type.empty()) {
      places[each.barrier].push_back(place_of(code, each.gap));
    } else if (const std::optional<AssignmentParts> parts = assignment_after(code, each.gap)) {
      splits[each.barrier].emplace_back(parts->target[0].line);
    }
  }
  Message advice;
  for (const auto& [barrier, lines] : splits)
    advice = advice.then(msg::split_statements(barrier, lines.size(), lines));
  for (const auto& [barrier, list] : places) {
    for (const Message& place : list)
      advice = advice.then(msg::put_barrier(&place == list.data(), barrier, place));
  }
  return advice;
}

}  // namespace warpwalk::fixes
