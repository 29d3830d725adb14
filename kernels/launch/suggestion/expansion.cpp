#include "kernels/launch/suggestion/expansion.hpp"

#include <algorithm>
#include <limits>

namespace warpwalk::suggestion {
namespace {

// A few lines of macros can expand to any length.
constexpr int deepest_macro = 12;
constexpr std::size_t most_expanded_tokens = 100'000;

bool holds_word(TokenSpan tokens, std::string_view word) {
  return std::ranges::count(tokens, word, &Token::text) != 0;
}

}  // namespace

std::size_t end_of_group(TokenSpan tokens, std::size_t at) {
  const Token& token = tokens[at];
  if (token == "(" || token == "[" || token == "{")
    return std::min(compiler::closing_bracket(tokens, at), tokens.size() - 1);
  if (token == "<<<") {
    for (std::size_t end = at + 1; end + 1 < tokens.size(); end = end_of_group(tokens, end) + 1) {
      if (tokens[end] == ">" && tokens[end - 1] == ">" && tokens[end - 2] == ">") return end;
    }
  }
  if (token != "<" || at == 0 || !tokens[at - 1].is_name()) return at;
  const std::size_t close = compiler::closing_bracket(tokens, at);
  if (close + 1 >= tokens.size()) return at;
  const Token& next = tokens[close + 1];
  return next == "(" || next == "<<<" || next == "::" ? close : at;
}

std::vector<TokenSpan> split_at(TokenSpan tokens, std::string_view separator) {
  std::vector<TokenSpan> parts;
  std::size_t start = 0;
  for (std::size_t at = 0; at < tokens.size(); at = end_of_group(tokens, at) + 1) {
    if (tokens[at] != separator) continue;
    parts.push_back(tokens.subspan(start, at - start));
    start = at + 1;
  }
  if (!tokens.empty()) parts.push_back(tokens.subspan(start));
  return parts;
}

Expansion::Expansion(const SourceTree& tree, const Replacements& replacements)
    : tree_(tree), replacements_(replacements) {
  std::vector<const SourceTree::File*> done;
  read_file(tree.defines(), done);
  read_file(tree.source(), done);
}

void Expansion::read_file(const SourceTree::File& file, std::vector<const SourceTree::File*>& done) {
  done.push_back(&file);
  // For each open condition, whether its branch is taken. An #if is not evaluated.
  std::vector<std::optional<bool>> conditions;
  const auto is_live = [&] { return std::ranges::count(conditions, std::optional(false)) == 0; };
  for (const TokenSpan directive : file.tokens.directives) {
    const std::string_view word = directive[1].text;
    const std::string_view name = directive.size() > 2 ? directive[2].text : "";
    const bool was_live = is_live();
    if (word.starts_with("if")) {
      const bool is_known = word != "if" && !name.starts_with("__");
      conditions.push_back(is_known ? std::optional(macros.contains(name) == (word == "ifdef"))
                                    : std::nullopt);
    } else if (word.starts_with("el") && !conditions.empty()) {
      if (std::optional<bool>& taken = conditions.back()) taken = !*taken;
    } else if (word == "endif" && !conditions.empty()) {
      conditions.pop_back();
    }
    if (was_live && !is_live())
      skipped_.push_back({&file, directive[0].line, std::numeric_limits<int>::max()});
    if (!was_live && is_live()) skipped_.back().last_line = directive[0].line;
    if (!is_live()) continue;
    if (word == "define" && !name.empty()) define(directive);
    for (const SourceTree::Include& include : tree_.includes) {
      if (include.directive.data() == directive.data() && include.target != nullptr &&
          std::ranges::count(done, include.target) == 0)
        read_file(*include.target, done);
    }
  }
}

void Expansion::define(TokenSpan directive) {
  const std::string_view name = directive[2].text;
  Macro macro{.body = directive.subspan(3)};
  if (!macro.body.empty() && macro.body[0] == "(" && macro.body[0].text.data() == name.data() + name.size()) {
    const std::size_t close = end_of_group(macro.body, 0);
    if (close == 0) return;
    macro = {true, split_at(macro.body.subspan(1, close - 1)), macro.body.subspan(close + 1)};
  }
  const auto [known, is_new] = macros.emplace(name, macro);
  if (!is_new && !std::ranges::equal(known->second.body, macro.body, {}, &Token::text, &Token::text))
    known->second.is_ambiguous = true;
}

std::vector<Token> Expansion::body_of(const Macro& macro, const std::vector<TokenSpan>& arguments) const {
  std::vector<Token> body;
  for (Token token : macro.body) {
    if (const auto found = replacements_.find(token.text.data()); found != replacements_.end())
      return {{found->second, Token::Kind::literal}};
    std::size_t k = 0;
    while (k < macro.parameters.size() && !holds_word(macro.parameters[k], token.text)) ++k;
    if (k < macro.parameters.size() && k < arguments.size()) {
      body.insert(body.end(), arguments[k].begin(), arguments[k].end());
      continue;
    }
    if (token.kind == Token::Kind::number) token.kind = Token::Kind::literal;
    body.push_back(token);
  }
  return body;
}

void Expansion::append(TokenSpan tokens, std::vector<Token>& result, int depth) const {
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const auto found = macros.find(tokens[at].text);
    const Macro* macro = found == macros.end() ? nullptr : &found->second;
    const bool is_call = at + 2 < tokens.size() && tokens[at + 1] == "(";
    if (macro == nullptr || macro->is_ambiguous || depth > deepest_macro ||
        expanded_tokens_ > most_expanded_tokens || (macro->takes_arguments && !is_call) ||
        ((holds_word(macro->body, ";") || holds_word(macro->body, "#")) && !holds_word(macro->body, "<<<"))) {
      result.push_back(tokens[at]);
      continue;
    }
    const int line = tokens[at].line;
    std::vector<TokenSpan> arguments;
    if (macro->takes_arguments) {
      const std::size_t close = end_of_group(tokens, at + 1);
      arguments = split_at(tokens.subspan(at + 2, close - at - 2));
      at = close;
    }
    std::vector<Token> body = body_of(*macro, arguments);
    for (Token& token : body) token.line = line;
    expanded_tokens_ += body.size() + 1;
    append(body, result, depth + 1);
  }
}

std::vector<Token> Expansion::expanded(TokenSpan tokens, const SourceTree::File& file) const {
  std::vector<Token> live(tokens.begin(), tokens.end());
  for (const Skipped& skipped : skipped_) {
    if (skipped.file != &file) continue;
    std::erase_if(live, [&](const Token& token) {
      return skipped.first_line < token.line && token.line < skipped.last_line;
    });
  }
  std::vector<Token> result;
  append(live, result, 0);
  int depth = 0;
  for (Token& token : result) {
    if (token == "}") --depth;
    token.depth = depth;
    if (token == "{") ++depth;
  }
  return result;
}

}  // namespace warpwalk::suggestion
