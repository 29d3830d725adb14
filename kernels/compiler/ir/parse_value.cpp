// Operands and constants.
#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstdlib>

#include "kernels/base/words.hpp"
#include "kernels/compiler/ir/module.hpp"

namespace warpwalk::ir {
namespace {

constexpr auto value_words = std::to_array<std::string_view>(
    {"true", "false", "null", "zeroinitializer", "undef", "poison", "getelementptr", "addrspacecast",
     "ptrtoint", "inttoptr", "bitcast", "trunc", "add", "sub", "mul", "xor", "blockaddress"});

bool is_attribute(std::string_view word) {
  return !word.empty() && word[0] >= 'a' && word[0] <= 'z' && !word.starts_with("c\"") &&
         std::ranges::count(value_words, word) == 0;
}

// A float is written as the double of the same value.
Bits floating_bits(std::string_view word, const Type& type) {
  Bits bits = 0;
  if (word.starts_with("0x")) {
    std::from_chars(word.data() + 2, word.data() + word.size(), bits, 16);
  } else {
    bits = std::bit_cast<Bits>(std::strtod(std::string(word).c_str(), nullptr));
  }
  return type.bits == 64 ? bits : from_double(Scalar::f32, std::bit_cast<double>(bits));
}

void read_integer(std::string_view word, Value& value) {
  __extension__ unsigned __int128 number = 0;
  for (const char digit : word.substr(word[0] == '-' ? 1 : 0))
    number = (10 * number) + static_cast<unsigned>(digit - '0');
  if (word[0] == '-') number = -number;
  value.bits = static_cast<Bits>(number);
  value.high = static_cast<Bits>(number >> 64);
}

Value parse_constant_address(Words& words, Types& types) {
  while (is_attribute(words.peek())) {
    if (words.take() == "inrange") words.skip_brackets();
  }
  words.expect("(");
  const Type* element = types.parse(words);
  words.expect(",");
  Value address = parse_typed_value(words, types);
  for (bool is_first = true; words.accept(","); is_first = false) {
    const Value index = parse_typed_value(words, types);
    if (index.kind != Value::Kind::number) throw Unreadable{"getelementptr"};
    address.bits += is_first ? index.bits * element->size : element->offset_of(index.bits);
    if (!is_first) element = &element->member(index.bits);
  }
  words.expect(")");
  if (address.kind == Value::Kind::expression) throw Unreadable{"getelementptr"};
  return address;
}

Value parse_expression(std::string_view opcode, Words& words, Types& types, const Type* type) {
  if (opcode == "getelementptr") return parse_constant_address(words, types);
  while (is_attribute(words.peek())) words.take();
  words.expect("(");
  Value value{Value::Kind::expression, type, std::string(opcode)};
  do {
    value.items.push_back(parse_typed_value(words, types));
  } while (words.accept(","));
  if (words.accept("to")) types.parse(words);
  words.expect(")");
  // Every address is a generic one here, and a number of 64 bits.
  if (value.items.size() > 1 || value.items[0].type->bits != type->bits) return value;
  value.items[0].type = type;
  return value.items[0];
}

}  // namespace

Value parse_value(Words& words, Types& types, const Type* type) {
  Value value{.type = type};
  while (is_attribute(words.peek())) {
    const std::string_view attribute = words.take();
    if (attribute == "align") value.alignment = words.take_number();
    if (attribute == "noalias") value.is_restricted = true;
    if (attribute == "readonly") value.is_read_only = true;
    if (attribute == "byval") {
      words.expect("(");
      value.by_value = types.parse(words);
      words.expect(")");
    }
    words.skip_brackets();
  }
  const std::string_view word = words.take();
  if (word.empty()) throw Unreadable{};
  if (word[0] == '%' || word[0] == '@' || word.starts_with("c\"")) {
    value.kind = word[0] == '%'   ? Value::Kind::local
                 : word[0] == '@' ? Value::Kind::global
                                  : Value::Kind::text;
    value.name = unquoted(word);
  } else if (word == "[" || word == "{" || word == "<") {
    if (word == "<") words.expect("{");
    value.kind = Value::Kind::aggregate;
    while (!words.accept(word == "[" ? "]" : "}")) {
      value.items.push_back(parse_typed_value(words, types));
      words.accept(",");
    }
    if (word == "<") words.expect(">");
  } else if (word[0] == '-' || words::is_digit(word[0])) {
    value.kind = Value::Kind::number;
    if (type->kind == Type::Kind::floating) {
      value.bits = floating_bits(word, *type);
    } else {
      read_integer(word, value);
    }
  } else if (word == "true" || word == "false" || word == "null" || word == "zeroinitializer") {
    value.kind = Value::Kind::number;
    value.bits = word == "true" ? 1 : 0;
  } else if (word == "blockaddress") {
    throw Unreadable{"the address of a label"};
  } else if (word != "undef" && word != "poison") {
    Value computed = parse_expression(word, words, types, type);
    computed.by_value = value.by_value;
    computed.alignment = value.alignment;
    return computed;
  }
  return value;
}

}  // namespace warpwalk::ir
