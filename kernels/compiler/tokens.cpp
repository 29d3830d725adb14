#include "kernels/compiler/tokens.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "kernels/base/words.hpp"

namespace warpwalk::compiler {
namespace {

// Of a backslash that joins two lines, with its line end; 0 if `text` starts with none.
std::size_t splice_length(std::string_view text) {
  if (text.starts_with("\\\n")) return 2;
  return text.starts_with("\\\r\n") ? 3 : 0;
}

// Of the space or comment that `text` starts with. The end of a line is neither.
std::size_t gap_length(std::string_view text) {
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  if (text.starts_with("//")) {
    std::size_t at = 2;
    while (at < text.size() && text[at] != '\n')
      at += std::max<std::size_t>(splice_length(text.substr(at)), 1);
    return at;
  }
  if (text.starts_with("\xef\xbb\xbf")) return 3;
  return text[0] != '\n' && std::isspace(static_cast<unsigned char>(text[0])) != 0 ? 1 : splice_length(text);
}

// A quote that its line does not close, as in prose, stands alone.
std::size_t quoted_length(std::string_view text) {
  for (std::size_t at = 1; at < text.size() && text[at] != '\n'; ++at) {
    if (text[at] == text[0]) return at + 1;
    if (text[at] == '\\') at += splice_length(text.substr(at)) == 3 ? 2 : 1;
  }
  return 1;
}

// Of R"x(...)x" from its first quote; 0 if it never ends.
std::size_t raw_length(std::string_view text) {
  const std::size_t open = text.find('(');
  if (open == std::string_view::npos) return 0;
  const std::string ending = ')' + std::string(text.substr(1, open - 1)) + '"';
  const std::size_t end = text.find(ending, open);
  return end == std::string_view::npos ? 0 : end + ending.size();
}

Token first_token(std::string_view text) {
  if (text[0] == '"' || text[0] == '\'') return {text.substr(0, quoted_length(text)), Token::Kind::literal};
  if (words::is_name_character(text[0])) {
    const bool is_number = words::is_digit(text[0]);
    const auto continues = [&](char c) {
      return words::is_name_character(c) || (is_number && (c == '.' || c == '\''));
    };
    const auto length = static_cast<std::size_t>(std::ranges::find_if_not(text, continues) - text.begin());
    const std::string_view word = text.substr(0, length);
    constexpr std::array<std::string_view, 5> raw_prefixes{"R", "LR", "uR", "UR", "u8R"};
    if (text.substr(length).starts_with('"') && std::ranges::count(raw_prefixes, word) != 0)
      return {text.substr(0, length + raw_length(text.substr(length))), Token::Kind::literal};
    return {word, is_number ? Token::Kind::number : Token::Kind::name};
  }
  for (const std::string_view mark : {"::", "->", "<<<", "...", "…"}) {
    if (text.starts_with(mark)) return {text.substr(0, mark.size())};
  }
  return {text.substr(0, 1)};
}

// Follows #if, #else and #endif.
class Sorter {
 public:
  void add_line(std::vector<Token> line) {
    if (line.empty()) return;
    if (line[0] != "#") {
      if (is_live()) add_code(line);
    } else if (line.size() > 1) {
      follow(line);
      if (is_live()) tokens_.directives.push_back(std::move(line));
    }
  }

  Tokens finish() { return std::move(tokens_); }

 private:
  struct Condition {
    int depth = 0;
    bool is_live = true;
    bool is_settled = false;  // A branch above is sure to be taken.
  };

  [[nodiscard]] bool is_live() const { return std::ranges::all_of(conditions_, &Condition::is_live); }

  void add_code(const std::vector<Token>& line) {
    for (Token token : line) {
      if (token == "}") --depth_;
      token.depth = depth_;
      if (token == "{") ++depth_;
      tokens_.code.push_back(token);
    }
  }

  void follow(TokenSpan directive) {
    const std::string_view word = directive[1].text;
    if (word.starts_with("if")) conditions_.push_back({depth_});
    if (conditions_.empty()) return;
    if (word == "endif") conditions_.pop_back();
    if (!word.starts_with("if") && !word.starts_with("el")) return;

    Condition& condition = conditions_.back();
    const std::string_view test = directive.size() == 3 ? directive[2].text : "";
    condition.is_live = !condition.is_settled && test != "0" && test != "false";
    condition.is_settled = condition.is_settled || test == "1" || test == "true";
    if (condition.is_live) depth_ = condition.depth;  // Each branch may open the same brace.
  }

  Tokens tokens_;
  std::vector<Condition> conditions_;
  int depth_ = 0;
};

}  // namespace

Tokens tokenise(std::string_view source) {
  Sorter sorter;
  std::vector<Token> line;
  for (int number = 1; !source.empty();) {
    std::size_t length = gap_length(source);
    if (source[0] == '\n') {
      sorter.add_line(std::exchange(line, {}));
      length = 1;
    } else if (length == 0) {
      line.push_back(first_token(source));
      line.back().line = number;
      length = line.back().text.size();
    }
    number += static_cast<int>(std::ranges::count(source.substr(0, length), '\n'));
    source.remove_prefix(length);
  }
  sorter.add_line(std::move(line));
  return sorter.finish();
}

std::string_view text_of(TokenSpan tokens) { return {tokens.front().text.begin(), tokens.back().text.end()}; }

std::size_t closing_bracket(TokenSpan tokens, std::size_t open) {
  constexpr std::string_view brackets = "()[]{}<>";
  const Token& opener = tokens[open];
  const std::string_view closer = brackets.substr(brackets.find(opener.text) + 1, 1);
  int nested = 0;
  for (std::size_t at = open + 1; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (opener == "{") {
      if (token == closer && token.depth <= opener.depth) return at;
    } else if (opener == "<" && token == "(") {
      at = closing_bracket(tokens, at);  // A comparison may stand inside.
    } else if (opener == "<" && token == ";") {
      break;
    } else if (token == opener.text) {
      ++nested;
    } else if (token == closer && nested-- == 0) {
      return at;
    }
  }
  return tokens.size();
}

}  // namespace warpwalk::compiler
