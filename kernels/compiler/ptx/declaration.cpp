#include "kernels/compiler/ptx/declaration.hpp"

#include <algorithm>
#include <bit>

#include "kernels/compiler/ptx/constant.hpp"
#include "messages/ptx.hpp"

namespace warpwalk::ptx {
namespace {

constexpr std::uint64_t max_variable_size = std::uint64_t{1} << 32;

void parse_address(Lexer& lexer, Relocation& relocation) {
  const bool wrapped = lexer.accept("generic");
  if (wrapped) lexer.expect("(");
  relocation.symbol = lexer.take_word();
  if (wrapped) lexer.expect(")");
  relocation.addend = parse_offset(lexer);
}

void parse_element(Lexer& lexer, Variable& variable) {
  const std::uint32_t size = size_of(variable.type);
  const std::uint64_t offset = variable.initial.size();
  variable.initial.resize(offset + size);
  Relocation relocation{.offset = offset, .size = size};
  if (at_constant(lexer)) {
    const Operand number = parse_constant(lexer);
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
  bool has_rows = false;
  do {
    while (lexer.accept("{")) ++depth;
    has_rows = has_rows || depth > 1;
    if (lexer.peek() != "}") parse_element(lexer, variable);
    while (depth > 0 && lexer.accept("}")) --depth;
  } while (depth > 0 && lexer.accept(","));
  // The compiler writes flat lists. A short row would need its gap filled.
  if (has_rows && variable.initial.size() != variable.size)
    lexer.fail(msg::incomplete_variable(variable.name));
  variable.size = std::max<std::uint64_t>(variable.size, variable.initial.size());
}

// All that stands before the name, as a variable of one element.
Variable parse_specifiers(Lexer& lexer) {
  const std::optional<StateSpace> space = space_of_directive(lexer.peek());
  if (!space) lexer.fail(msg::expected_declaration(lexer.peek()));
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
  variable.size = count * size_of(variable.type);
  variable.alignment = std::max(variable.alignment, static_cast<std::uint32_t>(variable.size));
  return variable;
}

Variable parse_declarator(Lexer& lexer, Variable variable) {
  variable.name = lexer.take_word();
  while (lexer.accept("[")) {
    const std::uint64_t extent = lexer.peek() == "]" ? 0 : lexer.take_integer();
    if (extent != 0 && variable.size > max_variable_size / extent)
      lexer.fail(msg::variable_too_large(variable.name));
    variable.size *= extent;
    lexer.expect("]");
  }
  if (lexer.accept("=")) parse_initial_value(lexer, variable);
  return variable;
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

Variable parse_parameter(Lexer& lexer) { return parse_declarator(lexer, parse_specifiers(lexer)); }

std::vector<Variable> parse_variables(Lexer& lexer) {
  const Variable element = parse_specifiers(lexer);
  std::vector<Variable> variables{parse_declarator(lexer, element)};
  while (lexer.accept(",")) variables.push_back(parse_declarator(lexer, element));
  lexer.expect(";");
  return variables;
}

}  // namespace warpwalk::ptx
