#include "kernels/compiler/ir/facts.hpp"

#include "kernels/compiler/ir/translation.hpp"

namespace warpwalk::ir {
namespace {

compiler::IntegerOperation signed_operation(const Instruction& instruction, std::uint32_t line) {
  compiler::IntegerOperation operation{.line = line,
                                       .multiplies = instruction.opcode == "mul",
                                       .size = static_cast<std::uint32_t>(instruction.type->size),
                                       .is_signed = true};
  for (const Value& operand : instruction.operands) {
    if (operand.kind == Value::Kind::number)
      operation.constant = std::max(operation.constant, std::min(operand.bits, 0 - operand.bits));
  }
  return operation;
}

// For each pointer of a function, the variable that it comes from.
class PointerRoots {
 public:
  void follow(const Instruction& instruction) {
    if (instruction.opcode == "load" || instruction.opcode == "getelementptr")
      roots_[instruction.result] = of(instruction.operands[0]);
  }

  // A parameter's alloca is called "rows.addr".
  [[nodiscard]] std::string of(const Value& pointer) const {
    if (pointer.kind == Value::Kind::global) return source_name(pointer.name);
    const auto known = roots_.find(pointer.name);
    return known != roots_.end() ? known->second : pointer.name.substr(0, pointer.name.find('.'));
  }

 private:
  std::map<std::string, std::string> roots_;
};

// An array's getelementptr has two indices, and a pointer's one. The PTX has it on the same line.
void add_subscript(const Instruction& step, std::uint32_t line, const PointerRoots& roots,
                   compiler::FunctionSource& source) {
  if (step.element->kind != Type::Kind::array || step.operands.size() != 3 || !step.operands[1].is(0)) return;
  const Value& index = step.operands[2];
  if (index.kind != Value::Kind::number || index.bits >= step.element->count)
    source.subscripts.push_back({line, line, roots.of(step.operands[0]), step.element->count, index.bits});
}

}  // namespace

// Unsigned arithmetic is left out. Its PTX has an unsigned type, so the lowering never asks about it.
compiler::SourceFacts facts_in(const Module& module) {
  const Metadata& metadata = module.metadata;
  compiler::SourceFacts facts;
  for (const auto& [symbol, function] : module.functions) {
    const Node& described = metadata.at(function.debug);
    const std::string name = described.text("name");
    compiler::FunctionSource source{name.substr(0, name.find('<')),
                                    std::filesystem::path(metadata.file_of(described)).filename().string()};
    PointerRoots roots;
    for (const Block& block : function.blocks) {
      for (const Instruction& instruction : block.instructions) {
        if (metadata.at(instruction.variable).text("name") == return_mark) source.has_return = true;
        if (!instruction.unreadable.empty()) continue;
        const auto line = static_cast<std::uint32_t>(metadata.at(instruction.location).number("line"));
        if (instruction.is_signed && instruction.operands.size() == 2)
          source.operations.push_back(signed_operation(instruction, line));
        if (instruction.opcode == "getelementptr") add_subscript(instruction, line, roots, source);
        roots.follow(instruction);
      }
    }
    if (!function.blocks.empty()) facts.push_back(std::move(source));
  }
  return facts;
}

}  // namespace warpwalk::ir
