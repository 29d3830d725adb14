// Splits PTX into words, strings and single marks. A word keeps its dots: "ld.param.u64", "%tid.x".
#pragma once

#include <cstdint>
#include <string_view>

#include "kernels/base/error.hpp"
#include "kernels/compiler/ptx/module.hpp"

namespace warpwalk::ptx {

class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) { advance(); }

  // Empty at the end.
  [[nodiscard]] std::string_view peek() const { return token_; }
  [[nodiscard]] bool at_number() const;

  std::string_view take();
  std::string_view take_word();
  bool accept(std::string_view token);
  void expect(std::string_view token);

  // An integer, single or real, with its sign.
  Operand take_number();
  std::uint64_t take_integer();

  // Drops the rest of the line that the next token is on.
  void skip_line();
  // Drops tokens up to and including `token`.
  void skip_past(std::string_view token);

  [[noreturn]] void fail(const Cause& problem) const;

 private:
  void advance();
  void skip_blanks();

  std::string_view text_;
  std::size_t position_ = 0;
  std::string_view token_;
};

// A number operand as a value of `type`. Integers keep all their bits.
Bits constant_as(const Operand& number, Type type);

}  // namespace warpwalk::ptx
