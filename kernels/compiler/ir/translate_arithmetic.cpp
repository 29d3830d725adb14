// Arithmetic, comparisons and casts, up to 64 bits. A register may hold anything above an integer's width.
#include "kernels/compiler/ir/translation.hpp"

namespace warpwalk::ir {

// Fills the register above the integer with its sign, 's', or with zeros, 'u'.
std::string FunctionTranslation::extended(const Leaf& leaf, const std::string& value, char sign) {
  const std::uint32_t spare = leaf.register_bits() - leaf.bits;
  if (spare == 0) return value;
  if (leaf.bits == 8) return compute(leaf, fmt::format("cvt.{0}16.{0}8", sign), {value});
  const std::string raised = compute(leaf, "shl." + leaf.type('b'), {value, std::to_string(spare)});
  return compute(leaf, "shr." + leaf.type(sign), {raised, std::to_string(spare)});
}

std::string FunctionTranslation::resized(const Leaf& from, const Leaf& to, const std::string& value,
                                         char sign) {
  if (from.bits == to.bits) return value;
  if (from.bits == 1) return compute(to, "selp." + to.type(), {sign == 's' ? "-1" : "1", "0", value});
  if (to.bits == 1) {
    // A byte that is cut to a bit is a bool, so 0 or 1 already.
    const std::string bit = from.bits == 8 ? value : compute(from, "and." + from.type('b'), {value, "1"});
    return compute(to, "setp.ne." + from.type('s'), {bit, "0"});
  }
  if (to.bits < from.bits) return compute(to, fmt::format("cvt.{}.{}", to.type(), from.type()), {value});
  if (from.bits == 8) return compute(to, fmt::format("cvt.{}.{}8", to.type(sign), sign), {value});
  return compute(to, fmt::format("cvt.{}.{}", to.type(sign), from.type(sign)), {extended(from, value, sign)});
}

std::string FunctionTranslation::translate_binary(const Instruction& instruction) {
  const std::string opcode(instruction.opcode);
  const Leaf leaf = leaf_of(*instruction.type);
  const std::string left = scalar(instruction.operands[0]);
  std::string right = scalar(instruction.operands[1]);
  if (leaf.is_floating)
    return compute(leaf, fmt::format("{}.rn.{}", opcode.substr(1), leaf.type()), {left, right});
  if (opcode == "xor" && instruction.operands[1].is(leaf.bits == 1 ? 1 : -1))
    return compute(leaf, "not." + leaf.type('b'), {left});
  if (opcode == "and" || opcode == "or" || opcode == "xor")
    return compute(leaf, opcode + '.' + leaf.type('b'), {left, right});
  if (opcode == "sub" && instruction.operands[0].is(0))
    return compute(leaf, "neg." + leaf.type('s'), {right});
  // Unlike NVRTC's, these tell whether the source's arithmetic is signed.
  if (opcode == "add" || opcode == "sub" || opcode == "mul") {
    return compute(leaf,
                   opcode + (opcode == "mul" ? ".lo." : ".") + leaf.type(instruction.is_signed ? 's' : 'u'),
                   {left, right});
  }
  if (opcode.ends_with("div") || opcode.ends_with("rem")) {
    const char sign = opcode[0];
    const std::string result = compute(leaf, opcode.substr(1) + '.' + leaf.type(sign),
                                       {extended(leaf, left, sign), extended(leaf, right, sign)});
    // NVRTC folds a division by a constant zero, which leaves 0.
    return instruction.operands[1].is(0) ? "0" : result;
  }
  if (right.starts_with('%')) right = resized(leaf, {32}, right, 'u');
  if (opcode == "shl") return compute(leaf, "shl." + leaf.type('b'), {left, right});
  const char sign = opcode == "ashr" ? 's' : 'u';
  return compute(leaf, "shr." + leaf.type(sign), {extended(leaf, left, sign), right});
}

std::string FunctionTranslation::translate_comparison(const Instruction& instruction) {
  Leaf leaf = leaf_of(*instruction.type);
  const std::string predicate(instruction.predicate);
  Parts inputs{scalar(instruction.operands[0]), scalar(instruction.operands[1])};
  const std::string relation = predicate.substr(predicate.size() - 2);
  if (leaf.is_floating) {
    const std::string test = predicate == "ord"   ? "num"
                             : predicate == "uno" ? "nan"
                                                  : relation + (predicate[0] == 'u' ? "u" : "");
    return compute({1}, fmt::format("setp.{}.{}", test, leaf.type()), inputs);
  }
  const char sign = predicate[0] == 'u' ? 'u' : 's';
  for (std::string& input : inputs)
    input = leaf.bits == 1 ? resized(leaf, {16}, input, sign) : extended(leaf, input, sign);
  if (leaf.bits == 1) leaf = {16};
  return compute({1}, fmt::format("setp.{}.{}", relation, leaf.type(sign)), inputs);
}

std::string FunctionTranslation::translate_cast(const Instruction& instruction) {
  const std::string_view opcode = instruction.opcode;
  Leaf from = leaf_of(*instruction.operands[0].type);
  const Leaf to = leaf_of(*instruction.type);
  std::string value = scalar(instruction.operands[0]);
  const char sign = opcode == "sext" || opcode == "sitofp" || opcode == "fptosi" ? 's' : 'u';
  if (opcode == "fneg") return compute(to, "neg." + to.type(), {value});
  if (opcode == "trunc" && to.bits == 1 && unit_.optimises && !instruction.is_unsigned)
    return compute(to, "setp.ne." + from.type('s'),
                   {compute(from, "and." + from.type('b'), {value, "1"}), "0"});
  if (opcode == "bitcast") return compute(to, "mov." + Leaf{to.bits}.type('b'), {value});
  if (!from.is_floating && !to.is_floating) {
    std::string result = resized(from, to, value, sign);
    // A bool parameter is stored as the byte that it came in.
    if (from.bits == 1 && to.bits == 8 && arguments_.contains(value)) arguments_[result] = arguments_[value];
    return result;
  }
  if (from.bits < 16) {
    value = resized(from, {16}, value, sign);
    from = {16};
  }
  const char* rounding = opcode == "fpext" ? "" : to.is_floating ? ".rn" : ".rzi";
  return compute(to, fmt::format("cvt{}.{}.{}", rounding, to.type(sign), from.type(sign)),
                 {extended(from, value, sign)});
}

}  // namespace warpwalk::ir
