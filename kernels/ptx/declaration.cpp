#include "kernels/ptx/declaration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace warpwalk::ptx {
namespace {

constexpr std::uint64_t max_variable_size = std::uint64_t{1} << 32;

void parse_address(Lexer& lexer, Relocation& relocation) {
  const bool wrapped = lexer.accept("generic");
  if (wrapped) lexer.expect("(");
  relocation.symbol = lexer.take_word();
  if (wrapped) lexer.expect(")");
  relocation.addend = lexer.take_offset();
}

void parse_element(Lexer& lexer, Variable& variable) {
  const std::uint32_t size = size_of(variable.type);
  const std::uint64_t offset = variable.initial.size();
  variable.initial.resize(offset + size);
  Relocation relocation{.offset = offset, .size = size};
  if (lexer.at_number()) {
    const Operand number = lexer.take_number();
    if (!lexer.accept("(")) {
      write_bits(variable.initial, offset, size, constant_as(number, variable.type));
      return;
    }
    relocation.first_byte = static_cast<std::uint32_t>(std::countr_zero(number.bits) / 8 % 8);
    parse_address(lexer, relocation);
    lexer.expect(")");
  } else {
    parse_address(lexer, relocation);
  }
  variable.relocations.push_back(std::move(relocation));
}

void parse_initial_value(Lexer& lexer, Variable& variable) {
  int depth = 0;
  do {
    while (lexer.accept("{")) ++depth;
    if (lexer.peek() != "}") parse_element(lexer, variable);
    while (depth > 0 && lexer.accept("}")) --depth;
  } while (depth > 0 && lexer.accept(","));
  variable.size = std::max<std::uint64_t>(variable.size, variable.initial.size());
}

}  // namespace

std::vector<std::string> split_at_dots(std::string_view word) {
  std::vector<std::string> parts;
  while (!word.empty()) {
    const std::size_t length = std::min(word.find('.'), word.size());
    if (length > 0) parts.emplace_back(word.substr(0, length));
    word.remove_prefix(std::min(length + 1, word.size()));
  }
  return parts;
}

std::optional<StateSpace> space_of_directive(std::string_view word) {
  word = word.substr(0, word.find('.', 1));
  if (word == ".global") return StateSpace::global;
  if (word == ".const") return StateSpace::constant;
  if (word == ".shared") return StateSpace::shared;
  if (word == ".local") return StateSpace::local;
  if (word == ".param") return StateSpace::param;
  return std::nullopt;
}

Variable parse_variable(Lexer& lexer) {
  const std::optional<StateSpace> space = space_of_directive(lexer.peek());
  if (!space) lexer.fail(fmt::format("expected a declaration, not \"{}\"", lexer.peek()));
  Variable variable{.space = *space};
  std::uint64_t count = 1;
  bool is_pointer = false;
  while (lexer.peek().starts_with('.')) {
    for (const std::string& part : split_at_dots(lexer.take())) {
      if (const std::optional<Type> type = type_named(part)) variable.type = *type;
      if (part == "v2" || part == "v4") count = part == "v2" ? 2 : 4;
      if (part == "ptr") is_pointer = true;
      if (part == "attribute") lexer.skip_past(")");
      if (part != "align") continue;
      const auto alignment = static_cast<std::uint32_t>(lexer.take_integer());
      if (!is_pointer) variable.alignment = alignment;  // After .ptr it describes what is pointed to.
    }
  }
  variable.name = lexer.take_word();
  variable.size = count * size_of(variable.type);
  variable.alignment = std::max(variable.alignment, size_of(variable.type));
  while (lexer.accept("[")) {
    const std::uint64_t extent = lexer.peek() == "]" ? 0 : lexer.take_integer();
    if (extent != 0 && variable.size > max_variable_size / extent) {
      lexer.fail(fmt::format("the variable {} is larger than 4 GiB", variable.name));
    }
    variable.size *= extent;
    lexer.expect("]");
  }
  if (lexer.accept("=")) parse_initial_value(lexer, variable);
  return variable;
}

}  // namespace warpwalk::ptx
