#include "kernels/compiler/ir/words.hpp"

#include <utility>

#include "kernels/compiler/text.hpp"

namespace warpwalk::ir {

std::string_view Words::take() {
  rest_.remove_prefix(std::min(rest_.find_first_not_of(" \n"), rest_.size()));
  if (rest_.starts_with(';')) rest_ = {};
  std::size_t length = std::min(rest_.find_first_of(" \n\"()[]{}<>,=:|"), rest_.size());
  if (length < rest_.size() && rest_[length] == '"') {
    length = std::min(rest_.find('"', length + 1), rest_.size() - 1) + 1;
  } else if (length == 0 && !rest_.empty()) {
    length = 1;
  }
  const std::string_view taken = std::exchange(word_, rest_.substr(0, length));
  rest_.remove_prefix(length);
  return taken;
}

bool Words::accept(std::string_view word) {
  if (word_ != word) return false;
  take();
  return true;
}

void Words::expect(std::string_view word) {
  if (!accept(word)) throw Unreadable{std::string(word_)};
}

std::uint64_t Words::take_number() { return number_in(take()); }

void Words::skip_brackets() {
  if (!accept("(")) return;
  while (!word_.empty() && !accept(")")) {
    if (word_ != "(") take();
    skip_brackets();
  }
}

std::string unquoted(std::string_view word) {
  const std::size_t quote = word.find('"');
  if (quote == std::string_view::npos)
    return std::string(word.substr(word.starts_with('%') || word.starts_with('@') ? 1 : 0));
  std::string text;
  for (word = word.substr(quote + 1, word.size() - quote - 2); !word.empty();) {
    const bool is_code = word[0] == '\\' && word.size() > 2 && word[1] != '\\';
    std::string_view digits = word.substr(1, 2);
    text += is_code ? static_cast<char>(compiler::take_number(digits, 16)) : word[0];
    word.remove_prefix(is_code ? 3 : word.starts_with("\\\\") ? 2 : 1);
  }
  return text;
}

std::uint64_t number_in(std::string_view word) {
  if (word.starts_with('!') || word.starts_with('#')) word.remove_prefix(1);
  std::uint64_t number = 0;
  std::from_chars(word.data(), word.data() + word.size(), number);
  return number;
}

}  // namespace warpwalk::ir
