// The statements of a function's body.
#include <algorithm>
#include <array>

#include "kernels/compiler/ir/module.hpp"

namespace warpwalk::ir {
namespace {

constexpr auto binary_opcodes = std::to_array<std::string_view>(
    {"add", "sub", "mul", "sdiv", "udiv", "srem", "urem", "shl", "lshr", "ashr", "and", "or", "xor", "fadd",
     "fsub", "fmul", "fdiv", "icmp", "fcmp"});
constexpr auto listing_opcodes = std::to_array<std::string_view>(
    {"trunc",  "zext",     "sext",     "fptrunc",      "fpext",         "fptoui", "fptosi",   "uitofp",
     "sitofp", "ptrtoint", "inttoptr", "bitcast",      "addrspacecast", "fneg",   "select",   "store",
     "br",     "switch",   "ret",      "extractvalue", "insertvalue",   "freeze", "ptrtoaddr"});

class InstructionParser {
 public:
  InstructionParser(Words& words, Types& types, Instruction& instruction)
      : words_(words), types_(types), instruction_(instruction) {}

  void parse() {
    const std::string_view opcode = instruction_.opcode;
    if (words_.accept("atomic")) throw Unreadable{"an atomic built-in of clang's own"};
    instruction_.is_volatile = words_.accept("volatile");
    const bool is_disjoint = words_.accept("disjoint");
    instruction_.is_unsigned = words_.accept("nuw") || is_disjoint;
    instruction_.is_signed = words_.accept("nsw") || is_disjoint;
    instruction_.is_positive = words_.accept("nneg");
    for (const char* flag : {"samesign", "nnan", "ninf", "nsz"}) words_.accept(flag);
    if (opcode == "#dbg_declare") {
      parse_declaration();
    } else if (opcode == "call") {
      parse_call();
    } else if (opcode == "phi") {
      parse_phi();
    } else if (std::ranges::count(binary_opcodes, opcode) != 0) {
      parse_binary();
    } else if (opcode == "alloca" || opcode == "load" || opcode == "getelementptr") {
      instruction_.type = instruction_.element = types_.parse(words_);
      parse_list();
    } else if (std::ranges::count(listing_opcodes, opcode) != 0) {
      parse_list();
      if (instruction_.type == nullptr && !instruction_.operands.empty())
        instruction_.type = instruction_.operands.back().type;
    } else if (opcode != "unreachable" && !opcode.starts_with("#dbg_")) {
      throw Unreadable{std::string(opcode)};
    }
  }

 private:
  void parse_list() {
    while (!words_.peek().empty() && !words_.peek().starts_with('!') && !words_.accept("void")) {
      if (words_.accept(",") || words_.accept("]")) continue;
      if (instruction_.opcode == "switch") words_.accept("[");
      if (words_.accept("label")) {
        instruction_.labels.push_back(unquoted(words_.take()));
      } else if (words_.accept("align")) {
        instruction_.alignment = words_.take_number();
      } else if (words_.accept("to")) {
        instruction_.type = types_.parse(words_);
      } else if (words_.peek().find_first_not_of("0123456789") == std::string_view::npos) {
        instruction_.indices.push_back(words_.take_number());
      } else if (words_.peek() != "]") {
        instruction_.operands.push_back(parse_typed_value(words_, types_));
      }
    }
  }

  void parse_binary() {
    if (instruction_.opcode.ends_with("cmp")) instruction_.predicate = words_.take();
    instruction_.type = types_.parse(words_);
    do {
      instruction_.operands.push_back(parse_value(words_, types_, instruction_.type));
    } while (instruction_.operands.size() < 2 && words_.accept(","));
  }

  void parse_phi() {
    instruction_.type = types_.parse(words_);
    while (words_.accept("[")) {
      instruction_.operands.push_back(parse_value(words_, types_, instruction_.type));
      words_.expect(",");
      instruction_.labels.push_back(unquoted(words_.take()));
      words_.expect("]");
      words_.accept(",");
    }
  }

  void parse_call() {
    instruction_.type = types_.parse(words_);
    if (words_.peek() == "(") throw Unreadable{"a function with a variable number of arguments"};
    Value callee;
    if (words_.accept("asm")) {
      instruction_.opcode = "asm";
      while (!words_.peek().empty() && !words_.peek().starts_with('"')) words_.take();
      instruction_.assembly = unquoted(words_.take());
      words_.expect(",");
      instruction_.constraints = unquoted(words_.take());
    } else {
      Words pointer("ptr");
      callee = parse_value(words_, types_, types_.parse(pointer));
    }
    words_.expect("(");
    while (!words_.accept(")")) {
      instruction_.operands.push_back(parse_typed_value(words_, types_));
      words_.accept(",");
    }
    if (instruction_.opcode == "call") instruction_.operands.push_back(std::move(callee));
  }

  // A variable that is only a part of what lies there, such as a structured binding, is left out.
  void parse_declaration() {
    words_.expect("(");
    Value address = parse_typed_value(words_, types_);
    words_.expect(",");
    const std::string_view variable = words_.take();
    for (const char* word : {",", "!DIExpression", "(", ")", ","}) {
      if (!words_.accept(word)) return;
    }
    instruction_.operands = {std::move(address)};
    instruction_.variable = variable;
    instruction_.location = words_.take();
  }

  Words& words_;
  Types& types_;
  Instruction& instruction_;
};

}  // namespace

Instruction parse_instruction(std::string_view text, Types& types) {
  Words words(text);
  Instruction instruction;
  if (words.peek().starts_with('%')) {
    instruction.result = unquoted(words.take());
    words.take();
  }
  words.accept("tail");
  instruction.opcode = words.take();
  try {
    InstructionParser(words, types, instruction).parse();
  } catch (const Unreadable& unreadable) {
    instruction.unreadable = unreadable.word.empty() ? instruction.opcode : unreadable.word;
  }
  while (!words.peek().empty()) {
    if (words.take() == "!dbg") instruction.location = words.take();
  }
  return instruction;
}

}  // namespace warpwalk::ir
