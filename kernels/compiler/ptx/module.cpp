#include "kernels/compiler/ptx/module.hpp"

#include <array>
#include <charconv>
#include <utility>

#include "kernels/base/error.hpp"
#include "kernels/compiler/ptx/constant.hpp"
#include "kernels/compiler/ptx/declaration.hpp"
#include "kernels/compiler/ptx/lexer.hpp"
#include "messages/ptx.hpp"

namespace warpwalk::ptx {
namespace {

using Names = std::map<std::string, std::uint32_t, std::less<>>;

constexpr std::uint64_t max_registers = 1U << 22;

std::uint32_t find_name(const Names& names, std::string_view name) {
  const auto found = names.find(name);
  return found == names.end() ? no_index : found->second;
}

// A numbered run of registers, "%r<12>", is kept under its prefix and "<", and its length under its prefix
// and ">".
std::uint32_t find_register_in(const Names& names, std::string_view name) {
  if (const std::uint32_t single = find_name(names, name); single != no_index) return single;
  const std::size_t digits = name.find_last_not_of("0123456789") + 1;
  std::uint32_t number = 0;
  if (std::from_chars(name.data() + digits, name.data() + name.size(), number).ec != std::errc{})
    return no_index;
  const std::string prefix(name.substr(0, digits));
  const std::uint32_t first = find_name(names, prefix + '<');
  return first == no_index || number >= find_name(names, prefix + '>') ? no_index : first + number;
}

void add_variable(Module& module, Variable variable) {
  variable.number = module.variables.size();
  module.variables[variable.name] = variable;
}

struct Scope {
  std::uint32_t parent = no_index;
  Names registers;
  Names variables;
  Names labels;
};

// Starts at the opening brace. Shared variables go to the module, since a block has one of each.
class BodyParser {
 public:
  BodyParser(Lexer& lexer, Function& function, Module& module)
      : lexer_(lexer), function_(function), module_(module) {}

  void parse() {
    lexer_.expect("{");
    for (std::uint32_t k = 0; k < function_.variables.size(); ++k) {
      scopes_[0].variables[function_.variables[k].name] = k;
    }
    while (scope_ != no_index) parse_statement();
    resolve_labels();
    function_.labels = std::move(scopes_[0].labels);
    function_.register_names = std::move(scopes_[0].registers);
  }

 private:
  void parse_statement() {
    if (lexer_.accept(";")) return;
    if (lexer_.accept("{")) {
      scopes_.push_back({.parent = scope_});
      scope_ = static_cast<std::uint32_t>(scopes_.size() - 1);
    } else if (lexer_.accept("}")) {
      scope_ = scopes_[scope_].parent;
    } else if (lexer_.peek().starts_with('.')) {
      parse_directive();
    } else {
      parse_label_or_instruction();
    }
  }

  void parse_directive() {
    if (lexer_.accept(".loc")) {
      parse_location();
    } else if (lexer_.peek().starts_with(".reg")) {
      parse_registers();
    } else if (space_of_directive(lexer_.peek())) {
      for (const Variable& variable : parse_variables(lexer_)) declare(variable);
    } else {
      lexer_.skip_past(";");
    }
  }

  using Position = std::array<std::uint32_t, 3>;  // File, line and column.

  Position parse_position() {
    Position position{};
    for (std::uint32_t& number : position) number = static_cast<std::uint32_t>(lexer_.take_integer());
    return position;
  }

  // `inlined_at` refers to the latest .loc with that position, which may be inlined in its turn.
  void parse_location() {
    const Position position = parse_position();
    location_ = {position[0], position[1]};
    while (lexer_.accept(",")) {
      if (lexer_.take_word() != "inlined_at") {
        lexer_.take_word();
        parse_offset(lexer_);
        continue;
      }
      const Position call = parse_position();
      location_.inlined_at = static_cast<std::uint32_t>(function_.inlined_calls.size());
      function_.inlined_calls.push_back(
          locations_.try_emplace(call, Location{call[0], call[1]}).first->second);
    }
    locations_[position] = location_;
  }

  void declare(const Variable& variable) {
    if (variable.space == StateSpace::local || variable.space == StateSpace::param) {
      scopes_[scope_].variables[variable.name] = static_cast<std::uint32_t>(function_.variables.size());
      function_.variables.push_back(variable);
    } else {
      add_variable(module_, variable);
    }
  }

  void parse_registers() {
    std::optional<Type> type;
    bool is_vector = false;
    while (lexer_.peek().starts_with('.')) {
      for (const std::string& part : split_at_dots(lexer_.take())) {
        is_vector = is_vector || part.starts_with('v');
        type = type_named(part);
      }
    }
    do {
      std::string name(lexer_.take_word());
      std::uint64_t count = 1;
      if (lexer_.accept("<")) {
        count = lexer_.take_integer();
        scopes_[scope_].registers[name + '>'] = static_cast<std::uint32_t>(count);
        name += '<';
        lexer_.expect(">");
      }
      if (count > max_registers - function_.registers.size()) lexer_.fail(msg::too_many_registers());
      // Registers of a type that we lack stay unknown names, so that using one is refused.
      if (!type || is_vector) continue;
      scopes_[scope_].registers[name] = static_cast<std::uint32_t>(function_.registers.size());
      function_.registers.insert(function_.registers.end(), count, *type);
    } while (lexer_.accept(","));
  }

  void parse_label_or_instruction() {
    Instruction instruction{.location = location_};
    if (lexer_.accept("@")) instruction.guard = parse_single();
    const std::string_view word = lexer_.take_word();
    if (lexer_.accept(":")) {
      scopes_[scope_].labels[std::string(word)] = static_cast<std::uint32_t>(function_.instructions.size());
      return;
    }
    std::string mnemonic(word);
    while (lexer_.peek().starts_with('.')) mnemonic += lexer_.take();
    instruction.modifiers = split_at_dots(mnemonic);
    if (instruction.modifiers.empty()) lexer_.fail(msg::expected_instruction());
    instruction.name = instruction.modifiers.front();
    instruction.modifiers.erase(instruction.modifiers.begin());
    try {
      instruction.operands = parse_list(
          ";", instruction.name == "call" ? &BodyParser::parse_call_operand : &BodyParser::parse_operand);
    } catch (const InputError&) {
      instruction.readable = false;
      lexer_.skip_past(";");
    }
    function_.instructions.push_back(std::move(instruction));
    instruction_scopes_.push_back(scope_);
  }

  std::vector<Operand> parse_list(std::string_view end, Operand (BodyParser::*parse_item)()) {
    std::vector<Operand> items;
    while (!lexer_.accept(end)) {
      if (!items.empty()) lexer_.expect(",");
      items.push_back((this->*parse_item)());
    }
    return items;
  }

  Operand parse_group(std::string_view end) {
    return {.kind = Operand::Kind::group, .items = parse_list(end, &BodyParser::parse_single)};
  }

  Operand parse_call_operand() { return lexer_.accept("(") ? parse_group(")") : parse_single(); }

  Operand parse_operand() {
    if (lexer_.accept("[")) {
      Operand address{.kind = Operand::Kind::address, .items = {parse_single()}};
      address.bits = parse_offset(lexer_);
      lexer_.expect("]");
      return address;
    }
    if (lexer_.accept("{")) return parse_group("}");
    Operand first = parse_single();
    if (lexer_.accept("|")) return {.kind = Operand::Kind::group, .items = {first, parse_single()}};
    if (first.kind == Operand::Kind::variable || first.kind == Operand::Kind::symbol)
      first.bits += parse_offset(lexer_);
    return first;
  }

  Operand parse_single() {
    if (at_constant(lexer_)) return parse_constant(lexer_);
    Operand operand{.negated = lexer_.accept("!")};
    const std::string_view name = lexer_.take_word();
    if (name == "_") return operand;
    for (std::uint32_t scope = scope_; scope != no_index; scope = scopes_[scope].parent) {
      operand.kind = Operand::Kind::reg;
      operand.index = find_register_in(scopes_[scope].registers, name);
      if (operand.index < function_.registers.size()) return operand;
      operand.kind = Operand::Kind::variable;
      operand.index = find_name(scopes_[scope].variables, name);
      if (operand.index != no_index) return operand;
    }
    return {.kind = Operand::Kind::symbol, .name = std::string(name)};
  }

  void resolve_labels() {
    for (std::size_t k = 0; k < function_.instructions.size(); ++k) {
      Instruction& instruction = function_.instructions[k];
      if (instruction.name != "bra" || instruction.operands.size() != 1) continue;
      Operand& target = instruction.operands[0];
      for (std::uint32_t scope = instruction_scopes_[k]; scope != no_index; scope = scopes_[scope].parent) {
        const std::uint32_t index = find_name(scopes_[scope].labels, target.name);
        if (index == no_index) continue;
        target = {.kind = Operand::Kind::label, .index = index};
        break;
      }
    }
  }

  Lexer& lexer_;
  Function& function_;
  Module& module_;
  std::vector<Scope> scopes_{1};
  std::uint32_t scope_ = 0;
  std::vector<std::uint32_t> instruction_scopes_;
  Location location_;
  std::map<Position, Location> locations_;
};

std::uint32_t parse_parameters(Lexer& lexer, Function& function) {
  std::uint32_t count = 0;
  if (!lexer.accept("(")) return count;
  for (; !lexer.accept(")"); ++count) {
    if (count > 0) lexer.expect(",");
    function.variables.push_back(parse_parameter(lexer));
  }
  return count;
}

Dim3 parse_block_size(Lexer& lexer) {
  Dim3 size{static_cast<std::uint32_t>(lexer.take_integer())};
  for (std::uint32_t* next : {&size.y, &size.z}) {
    if (lexer.accept(",")) *next = static_cast<std::uint32_t>(lexer.take_integer());
  }
  return size;
}

void parse_function(Lexer& lexer, Module& module) {
  Function function{.is_kernel = lexer.take() == ".entry"};
  function.result_count = parse_parameters(lexer, function);
  function.name = lexer.take_word();
  function.parameter_count = parse_parameters(lexer, function);
  while (lexer.peek() != "{" && lexer.peek() != ";") {
    const std::string_view directive = lexer.take();
    if (directive == ".blocksareclusters") function.sets_block_size = true;
    if (directive == ".reqntid") function.required_block = parse_block_size(lexer);
    if (directive == ".maxntid") function.max_threads = parse_block_size(lexer).count();
  }
  function.defined = !lexer.accept(";");
  if (function.defined) BodyParser(lexer, function, module).parse();
  Function& known = module.functions[function.name];
  if (!known.defined) known = std::move(function);
}

// Gives what is added to the label. A distance, "end-start", only ever tells a length that nothing here
// reads.
Bits parse_label_use(Lexer& lexer, Section& section) {
  section.labels[section.bytes.size()] = lexer.take_word();
  if (!lexer.accept("-")) return parse_offset(lexer);
  lexer.take_word();
  return 0;
}

void parse_section(Lexer& lexer, Section& section) {
  lexer.expect("{");
  while (!lexer.accept("}")) {
    const std::string_view word = lexer.take_word();
    if (lexer.accept(":")) continue;
    const std::optional<Type> type = type_named(word.substr(1));
    if (!type) lexer.fail(msg::expected_data(word));
    const std::uint32_t size = size_of(*type);
    do {
      const Bits value = lexer.at_number() ? lexer.take_integer() : parse_label_use(lexer, section);
      for (std::uint32_t k = 0; k < size; ++k)
        section.bytes.push_back(static_cast<std::uint8_t>(value >> (8 * k)));
    } while (lexer.accept(","));
  }
}

}  // namespace

std::uint32_t Function::find_register(std::string_view register_name) const {
  const std::uint32_t index = find_register_in(register_names, register_name);
  return index < registers.size() ? index : no_index;
}

Module parse(std::string_view text) {
  Lexer lexer(text);
  Module module;
  std::map<std::string_view, Section> sections;
  bool external = false;
  while (!lexer.peek().empty()) {
    const std::string_view word = lexer.peek();
    if (word == ".extern" || word == ".visible" || word == ".weak" || word == ".common") {
      external = lexer.take() == ".extern";
      continue;
    }
    if (word == ".entry" || word == ".func") {
      parse_function(lexer, module);
    } else if (space_of_directive(word)) {
      for (Variable& variable : parse_variables(lexer)) {
        variable.external = external;
        add_variable(module, variable);
      }
    } else if (lexer.accept(".section")) {
      parse_section(lexer, sections[lexer.take_word()]);
    } else if (word == ".version" || word == ".target") {
      lexer.take();
      (word == ".version" ? module.version : module.target) = lexer.peek();
      lexer.skip_line();
    } else if (word == ".address_size" || word == ".file" || word == ".pragma" || word == ".alias") {
      lexer.skip_line();
    } else {
      lexer.fail(msg::unknown_directive(word));
    }
    external = false;
  }
  module.debug = DebugInfo(sections[".debug_info"], sections[".debug_abbrev"], sections[".debug_loc"]);
  return module;
}

std::string mnemonic_of(std::string_view name, const std::vector<std::string>& modifiers) {
  std::string text(name);
  for (const std::string& modifier : modifiers) text += '.' + modifier;
  return text;
}

}  // namespace warpwalk::ptx
