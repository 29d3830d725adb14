#include "visualizer/diagrams/source_tokens.hpp"

#include <string>

#include "kernels/base/words.hpp"
#include "visualizer/replay/source_code.hpp"

namespace warpwalk::diagrams {
namespace {

constexpr std::string_view keywords =
    " auto bool break case char class const constexpr continue default do double else enum extern false float"
    " for if inline int long namespace nullptr operator return short signed sizeof static struct switch"
    " template true typedef typename unsigned using void volatile while ";
constexpr std::string_view built_ins =
    " threadIdx blockIdx blockDim gridDim warpSize get_local_id get_group_id get_global_id get_local_size "
    "get_num_groups get_global_size ";

TokenClass class_of_token(std::string_view word) {
  if (word.starts_with("//") || word.starts_with("/*")) return TokenClass::comment;
  if (word[0] == '"' || word[0] == '\'' || words::is_digit(word[word.size() > 1 && word[0] == '.' ? 1 : 0]))
    return TokenClass::literal;
  const std::string spaced = " " + std::string(word) + " ";
  if (word.starts_with('#') || keywords.find(spaced) != std::string_view::npos) return TokenClass::keyword;
  const bool atomic = word.size() > 6 && word.starts_with("atomic") && word[6] != '_';
  const bool cuda = word.starts_with("__") || atomic || built_ins.find(spaced) != std::string_view::npos;
  return cuda ? TokenClass::cuda_word : TokenClass::plain;
}

}  // namespace

std::vector<TokenClass> classify_source(std::string_view source) {
  std::vector<TokenClass> classes;
  classes.reserve(source.size());
  while (classes.size() < source.size()) {
    const std::string_view rest = source.substr(classes.size());
    // A directive's name goes with its #.
    const std::size_t hash = rest[0] == '#' && rest.size() > 1 && words::is_name_character(rest[1]) ? 1 : 0;
    const std::string_view token = rest.substr(0, hash + replay::token_length(rest.substr(hash)));
    classes.insert(classes.end(), token.size(), class_of_token(token));
  }
  return classes;
}

Colour colour_of(const Theme& theme, TokenClass kind) {
  // By TokenClass.
  const std::array colours{theme.text, theme.keyword, theme.cuda_word, theme.literal, theme.comment};
  return colours.at(static_cast<std::size_t>(kind));
}

}  // namespace warpwalk::diagrams
