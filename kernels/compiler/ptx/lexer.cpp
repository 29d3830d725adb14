#include "kernels/compiler/ptx/lexer.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

#include "kernels/base/error.hpp"
#include "kernels/base/words.hpp"
#include "messages/ptx.hpp"

namespace warpwalk::ptx {
namespace {

bool starts_with_number(std::string_view text) {
  if (text.starts_with('.')) text.remove_prefix(1);
  return !text.empty() && words::is_digit(text[0]);
}

bool is_word_part(char c) {
  return words::is_name_character(c) || c == '$' || c == '%' || c == '.' ||
         static_cast<unsigned char>(c) >= 0x80;
}

bool read_whole(std::string_view text, Bits& number, int base) {
  const char* end = std::to_address(text.end());
  const auto result = std::from_chars(std::to_address(text.begin()), end, number, base);
  return result.ec == std::errc{} && result.ptr == end;
}

bool read_number(std::string_view text, Operand& number) {
  const char marker = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | 0x20) : '\0';
  if (marker == 'f' || marker == 'd') {
    number.kind = marker == 'f' ? Operand::Kind::single : Operand::Kind::real;
    return read_whole(text.substr(2), number.bits, 16);
  }
  if (marker != 'x' && text.find_first_of(".eE") != std::string_view::npos) {
    const std::optional<double> value = words::real_number(text);
    number.kind = Operand::Kind::real;
    number.bits = std::bit_cast<Bits>(value.value_or(0));
    return value.has_value();
  }
  number.kind = Operand::Kind::integer;
  if (text.ends_with('U')) text.remove_suffix(1);
  if (marker == 'x' || marker == 'b') return read_whole(text.substr(2), number.bits, marker == 'x' ? 16 : 2);
  return read_whole(text, number.bits, text.starts_with('0') ? 8 : 10);
}

}  // namespace

bool Lexer::at_number() const { return token_ == "-" || starts_with_number(token_); }

std::string_view Lexer::take() {
  if (token_.empty()) fail(msg::ends_early());
  const std::string_view taken = token_;
  advance();
  return taken;
}

std::string_view Lexer::take_word() {
  if (token_.empty() || !is_word_part(token_[0])) fail(msg::expected_name(token_));
  return take();
}

bool Lexer::accept(std::string_view token) {
  if (token_ != token) return false;
  advance();
  return true;
}

void Lexer::expect(std::string_view token) {
  if (!accept(token)) fail(msg::expected_token(token, token_));
}

Operand Lexer::take_number() {
  const bool negative = accept("-");
  Operand number;
  if (!at_number() || !read_number(token_, number)) fail(msg::expected_number(token_));
  advance();
  if (negative && number.kind == Operand::Kind::integer) number.bits = 0 - number.bits;
  if (negative && number.kind == Operand::Kind::single) number.bits ^= Bits{1} << 31;
  if (negative && number.kind == Operand::Kind::real) number.bits ^= Bits{1} << 63;
  return number;
}

std::uint64_t Lexer::take_integer() {
  const Operand number = take_number();
  if (number.kind != Operand::Kind::integer) fail(msg::expected_whole_number());
  return number.bits;
}

void Lexer::skip_line() {
  position_ = std::min(text_.find('\n', position_), text_.size());
  advance();
}

void Lexer::skip_past(std::string_view token) {
  while (take() != token) {
  }
}

void Lexer::fail(const Cause& problem) const {
  const auto line = 1 + std::ranges::count(text_.substr(0, position_), '\n');
  throw InputError(msg::bad_ptx(line, problem));
}

void Lexer::skip_blanks() {
  while (position_ < text_.size()) {
    const std::string_view rest = text_.substr(position_);
    if (static_cast<unsigned char>(rest[0]) <= ' ') {
      ++position_;
    } else if (rest.starts_with("//")) {
      position_ += std::min(rest.find('\n'), rest.size());
    } else if (rest.starts_with("/*")) {
      position_ += std::min(rest.find("*/", 2), rest.size() - 2) + 2;
    } else {
      return;
    }
  }
}

void Lexer::advance() {
  skip_blanks();
  const std::string_view rest = text_.substr(position_);
  std::size_t length = std::min<std::size_t>(1, rest.size());
  if (rest.starts_with('"')) {
    while (length < rest.size() && rest[length] != '"') length += rest[length] == '\\' ? 2 : 1;
    length = std::min(length + 1, rest.size());
  } else if (!rest.empty() && is_word_part(rest[0])) {
    while (length < rest.size()) {
      const bool signs_exponent = (rest[length] == '-' || rest[length] == '+') && starts_with_number(rest) &&
                                  (rest[length - 1] | 0x20) == 'e' && (rest[1] | 0x20) != 'x';
      if (is_word_part(rest[length]) || signs_exponent) {
        ++length;
      } else if (rest.substr(length).starts_with("::")) {
        length += 2;
      } else {
        break;
      }
    }
  }
  token_ = rest.substr(0, length);
  position_ += length;
}

Bits constant_as(const Operand& number, Type type) {
  if (type != Type::f32 && type != Type::f64) return number.bits;
  const Scalar wanted = scalar_of(type);
  if (number.kind == Operand::Kind::integer) return from_double(wanted, to_double(Scalar::i64, number.bits));
  const Scalar given = number.kind == Operand::Kind::single ? Scalar::f32 : Scalar::f64;
  return given == wanted ? number.bits : from_double(wanted, to_double(given, number.bits));
}

}  // namespace warpwalk::ptx
