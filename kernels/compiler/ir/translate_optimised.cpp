// What only an optimised build has: selects, LLVM's integer intrinsics, and instructions that do two things.
#include <bit>

#include "kernels/compiler/ir/translation.hpp"

namespace warpwalk::ir {

FunctionTranslation::Parts FunctionTranslation::translate_select(const Instruction& select) {
  const std::vector<Value>& operands = select.operands;
  const std::string test = scalar(operands[0]);
  if (select.type->bits == 1 && operands[2].is(0))
    return {compute({1}, "and.pred", {test, scalar(operands[1])})};
  if (select.type->bits == 1 && operands[1].is(1))
    return {compute({1}, "or.pred", {test, scalar(operands[2])})};
  Parts chosen = parts(operands[1]);
  const Parts otherwise = parts(operands[2]);
  const std::vector<Leaf> leaves = leaves_of(*select.type);
  for (std::size_t k = 0; k < leaves.size(); ++k)
    chosen[k] = compute(leaves[k], "selp." + leaves[k].type('b'), {chosen[k], otherwise[k], test});
  return chosen;
}

// Empty unless an operand of the sum is a product from the same block.
std::string FunctionTranslation::multiply_add(const Instruction& sum) {
  const Leaf leaf = leaf_of(*sum.type);
  for (const std::size_t side : {0, 1}) {
    const Instruction* product = definition(sum.operands[side], leaf.is_floating ? "fmul" : "mul");
    if (product == nullptr || product < block_->instructions.data() || product > &block_->instructions.back())
      continue;
    Parts inputs{scalar(product->operands[0]), scalar(product->operands[1]), scalar(sum.operands[1 - side])};
    if (std::string& subtracted = inputs[side == 0 ? 2 : 0]; sum.opcode == "fsub")
      subtracted = compute(leaf, "neg." + leaf.type(), {subtracted});
    return compute(leaf, (leaf.is_floating ? "fma.rn." : "mad.lo.") + leaf.type('s'), inputs);
  }
  return "";
}

// By a multiplication, after Granlund and Montgomery. The divisor is from 2 to 2^31 - 1.
std::string FunctionTranslation::divide_by_constant(const Instruction& division) {
  const std::string number = scalar(division.operands[0]);
  const Bits divisor = division.operands[1].bits;
  const auto log = static_cast<int>(std::bit_width(divisor - 1));
  const auto step = [&](std::string_view mnemonic, const std::string& a, const std::string& b) {
    return compute({32}, mnemonic, {a, b});
  };
  const std::string shift = std::to_string(log - 1);
  std::string quotient;
  if (division.opcode[0] == 's') {
    const auto factor = static_cast<std::int32_t>(((Bits{1} << (31 + log)) / divisor) + 1);
    const std::string high = compute({32}, "mad.hi.s32", {number, std::to_string(factor), number});
    quotient = step("shr.s32", high, shift);
    quotient = step("add.s32", quotient, step("shr.u32", number, "31"));
  } else {
    const Bits factor = ((((Bits{1} << log) - divisor) << 32) / divisor) + 1;
    const std::string high = step("mul.hi.u32", number, std::to_string(factor));
    const std::string half = step("shr.u32", step("sub.s32", number, high), "1");
    quotient = step("shr.u32", step("add.s32", half, high), shift);
  }
  if (division.opcode.ends_with("div")) return quotient;
  return compute({32}, "mad.lo.s32", {quotient, fmt::format("-{}", divisor), number});
}

// Empty if the instruction is as in a debug build.
FunctionTranslation::Parts FunctionTranslation::select_instruction(const Instruction& instruction) {
  const std::string_view opcode = instruction.opcode;
  const std::vector<Value>& operands = instruction.operands;
  if (opcode == "freeze") return parts(operands[0]);
  if (opcode == "select") return translate_select(instruction);
  if (opcode == "fadd" || opcode == "fsub" ||
      (opcode == "add" && instruction.type->bits >= 32 && instruction.type->is_scalar())) {
    if (const std::string fused = multiply_add(instruction); !fused.empty()) return {fused};
  }
  if ((opcode.ends_with("div") || opcode.ends_with("rem")) && opcode != "fdiv" &&
      instruction.type->bits == 32 && operands[1].kind == Value::Kind::number && operands[1].bits >= 2 &&
      operands[1].bits >> 31 == 0)
    return {divide_by_constant(instruction)};
  return {};
}

// `name` has no "llvm." and no type.
std::string FunctionTranslation::translate_idiom(std::string_view name, const Instruction& call) {
  if (!call.type->is_scalar() || call.type->bits == 1 || call.operands.size() < 2)
    unit_.refuse(call.operands.back().name);
  const Leaf leaf = leaf_of(*call.operands[0].type);
  const char sign = name[0] == 's' || name == "abs" ? 's' : 'u';
  const auto input = [&](std::size_t k) { return extended(leaf, scalar(call.operands.at(k)), sign); };
  const auto step = [&](std::string_view opcode, const Parts& inputs) {
    return compute(leaf, fmt::format("{}.{}", opcode, leaf.type(sign)), inputs);
  };
  if (name == "abs" || name == "fabs") return step("abs", {input(0)});
  if (name == "copysign") return step(name, {input(1), input(0)});
  if (name == "minnum" || name == "maxnum") return step(name.substr(0, 3), {input(0), input(1)});
  if (name.substr(1) == "min" || name.substr(1) == "max") return step(name.substr(1), {input(0), input(1)});
  if (name == "usub.sat") return step("sub", {step("max", {input(0), input(1)}), input(1)});
  if (name == "uadd.sat") {
    const std::string room = extended(leaf, compute(leaf, "not." + leaf.type('b'), {input(1)}), 'u');
    return step("add", {step("min", {input(0), room}), input(1)});
  }
  if (leaf.bits == 32 && (name == "fshl" || name == "fshr"))
    return compute(leaf, fmt::format("shf.{}.wrap.b32", name.back()), {input(1), input(0), input(2)});
  if (leaf.bits == 32 && name == "bswap") return compute(leaf, "prmt.b32", {input(0), "0", "291"});
  if (leaf.bits == 32 || leaf.bits == 64) {
    const std::string type = leaf.type('b');
    std::string bits = input(0);
    if (name == "bitreverse" || name == "cttz") bits = compute(leaf, "brev." + type, {bits});
    if (name == "bitreverse") return bits;
    if (name == "ctpop" || name == "ctlz" || name == "cttz")
      return resized({32}, leaf, compute({32}, (name == "ctpop" ? "popc." : "clz.") + type, {bits}), 'u');
  }
  unit_.refuse(call.operands.back().name);
}

// The innermost line of the user's, of those that the instruction was inlined from.
void FunctionTranslation::locate_inlined(const Instruction& instruction) {
  for (const Node* location = &metadata_.at(instruction.location); !location->kind.empty();
       location = &metadata_.at(*location, "inlinedAt")) {
    const std::uint32_t file = unit_.debug.file_number(*location);
    if (file == 0 || location->number("line") == 0) continue;
    unit_.move_to(*location);
    const std::string line = fmt::format(".loc {} {} 0\n", file, location->number("line"));
    if (std::exchange(line_, line) != line) code_ += line;
    return;
  }
}

}  // namespace warpwalk::ir
