#include "kernels/compiler/ptx/constant.hpp"

#include <algorithm>
#include <array>

#include "kernels/trace/records.hpp"
#include "messages/ptx.hpp"

namespace warpwalk::ptx {
namespace {

constexpr int max_nesting = 64;

// The binary operators by their first mark, from the loosest to the tightest.
constexpr std::array<std::string_view, 6> operator_ranks{"|", "^", "&", "<>", "+-", "*/%"};

struct Whole {
  Bits bits = 0;
  bool is_unsigned = false;

  [[nodiscard]] bool is_negative() const { return !is_unsigned && (bits >> 63) != 0; }
};

Whole shifted(char direction, Whole value, Bits count) {
  const Bits fill = direction == '>' && value.is_negative() ? ~Bits{0} : 0;
  if (count >= 64) return {fill, value.is_unsigned};
  return {direction == '<' ? value.bits << count : ((value.bits ^ fill) >> count) ^ fill, value.is_unsigned};
}

Whole combined(char mark, Whole a, Whole b) {
  const bool is_unsigned = a.is_unsigned || b.is_unsigned;
  switch (mark) {
    case '|': return {a.bits | b.bits, is_unsigned};
    case '^': return {a.bits ^ b.bits, is_unsigned};
    case '&': return {a.bits & b.bits, is_unsigned};
    case '+': return {a.bits + b.bits, is_unsigned};
    case '-': return {a.bits - b.bits, is_unsigned};
    case '*': return {a.bits * b.bits, is_unsigned};
    case '%': return {a.bits % b.bits};  // Unlike C's, it takes both operands as unsigned.
    case '/': {
      if (is_unsigned) return {a.bits / b.bits, true};
      const auto magnitude = [](Whole value) { return value.is_negative() ? 0 - value.bits : value.bits; };
      const Bits quotient = magnitude(a) / magnitude(b);
      return {a.is_negative() == b.is_negative() ? quotient : 0 - quotient};
    }
    default: return shifted(mark, a, b.bits);
  }
}

Whole parse_operations(Lexer& lexer, std::size_t rank, int nesting);

Whole parse_factor(Lexer& lexer, int nesting) {
  if (nesting > max_nesting) lexer.fail(msg::constant_too_deep());
  if (lexer.accept("WARP_SZ")) return {warp_size};
  if (lexer.accept("+")) return parse_factor(lexer, nesting + 1);
  if (lexer.accept("~")) return {~parse_factor(lexer, nesting + 1).bits, true};
  if (lexer.accept("-")) return combined('-', {}, parse_factor(lexer, nesting + 1));
  if (lexer.accept("(")) {
    const Whole inner = parse_operations(lexer, 0, nesting + 1);
    lexer.expect(")");
    return inner;
  }
  const bool has_suffix = lexer.peek().ends_with('U');
  const Bits bits = lexer.take_integer();
  return {bits, has_suffix || (bits >> 63) != 0};
}

Whole parse_operations(Lexer& lexer, std::size_t rank, int nesting) {
  if (rank == operator_ranks.size()) return parse_factor(lexer, nesting);
  Whole left = parse_operations(lexer, rank + 1, nesting);
  while (lexer.peek().size() == 1 && operator_ranks.at(rank).find(lexer.peek()) != std::string_view::npos) {
    const std::string_view mark = lexer.take();
    if (mark == "<" || mark == ">") lexer.expect(mark);
    const Whole right = parse_operations(lexer, rank + 1, nesting);
    if (right.bits == 0 && (mark == "/" || mark == "%")) lexer.fail(msg::constant_divided_by_zero());
    left = combined(mark[0], left, right);
  }
  return left;
}

bool at_real(Lexer ahead) {
  ahead.accept("-");
  return ahead.peek() != "-" && ahead.at_number() && ahead.take_number().kind != Operand::Kind::integer;
}

}  // namespace

bool at_constant(const Lexer& lexer) {
  constexpr std::array<std::string_view, 4> openings{"(", "~", "+", "WARP_SZ"};
  return lexer.at_number() || std::ranges::find(openings, lexer.peek()) != openings.end();
}

Operand parse_constant(Lexer& lexer) {
  if (at_real(lexer)) return lexer.take_number();
  return {.kind = Operand::Kind::integer, .bits = parse_operations(lexer, 0, 0).bits};
}

Bits parse_offset(Lexer& lexer) {
  return lexer.peek() == "+" || lexer.peek() == "-" ? parse_operations(lexer, 0, 0).bits : 0;
}

}  // namespace warpwalk::ptx
