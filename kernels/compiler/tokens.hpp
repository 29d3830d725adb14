// Splits C++ into tokens, without expanding macros. It takes any text, since it reads code that does not
// compile.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace warpwalk::compiler {

struct Token {
  enum class Kind : std::uint8_t { name, number, literal, punctuation };

  std::string_view text;  // Within the source. Punctuation is one character, or ::, ->, <<< or "...".
  Kind kind = Kind::punctuation;
  int line = 0;
  int depth = 0;  // Braces open around it. A brace lies outside its own pair.

  [[nodiscard]] bool is_name() const { return kind == Kind::name; }
  bool operator==(std::string_view other) const { return text == other; }
};

using TokenSpan = std::span<const Token>;

// Comments and the branches that `#if 0` and `#if 1` rule out are left out. All other branches are in.
struct Tokens {
  std::vector<Token> code;
  std::vector<std::vector<Token>> directives;  // Each starts with its #, and has a token after that.
};

// The tokens point into `source`.
Tokens tokenise(std::string_view source);

// The source from the first token to the last. There must be one.
std::string_view text_of(TokenSpan tokens);

// The index of the bracket that closes the (, [, { or < at `open`, or the size of `tokens` if none does.
std::size_t closing_bracket(TokenSpan tokens, std::size_t open);

}  // namespace warpwalk::compiler
