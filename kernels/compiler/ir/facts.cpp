#include "kernels/compiler/ir/facts.hpp"

#include "kernels/compiler/ir/translation.hpp"

namespace warpwalk::ir {
namespace {

compiler::IntegerOperation signed_operation(const Instruction& instruction, const Metadata& metadata) {
  compiler::IntegerOperation operation{
      .line = static_cast<std::uint32_t>(metadata.at(instruction.location).number("line")),
      .multiplies = instruction.opcode == "mul",
      .size = static_cast<std::uint32_t>(instruction.type->size),
      .is_signed = true};
  for (const Value& operand : instruction.operands) {
    if (operand.kind == Value::Kind::number)
      operation.constant = std::max(operation.constant, std::min(operand.bits, 0 - operand.bits));
  }
  return operation;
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
    for (const Block& block : function.blocks) {
      for (const Instruction& instruction : block.instructions) {
        if (metadata.at(instruction.variable).text("name") == return_mark) source.has_return = true;
        if (instruction.is_signed && instruction.unreadable.empty() && instruction.operands.size() == 2)
          source.operations.push_back(signed_operation(instruction, metadata));
      }
    }
    if (!function.blocks.empty()) facts.push_back(std::move(source));
  }
  return facts;
}

}  // namespace warpwalk::ir
