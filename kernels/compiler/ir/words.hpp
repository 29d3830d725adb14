// Splits one statement of LLVM's IR into words and punctuation.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace warpwalk::ir {

// Thrown at a form that the parser does not know.
struct Unreadable {
  std::string word;
};

class Words {
 public:
  explicit Words(std::string_view text) : rest_(text) { take(); }

  // Empty at the end. A quoted string belongs to the word that it follows: @"a b", c"text".
  [[nodiscard]] std::string_view peek() const { return word_; }
  std::string_view take();
  bool accept(std::string_view word);
  void expect(std::string_view word);
  std::uint64_t take_number();
  void skip_brackets();  // If a ( is next.

 private:
  std::string_view word_;
  std::string_view rest_;
};

// Less its sigil and quotes, with its escapes undone.
std::string unquoted(std::string_view word);

// Of a word such as 12, !12 or #12. 0 if it has none.
std::uint64_t number_in(std::string_view word);

}  // namespace warpwalk::ir
