// 128-bit integers, as a low and a high register. include/wide.cuh has the operations that need a loop.
#include "kernels/compiler/ir/translation.hpp"

namespace warpwalk::ir {

FunctionTranslation::Parts FunctionTranslation::call_helper(std::string_view name,
                                                            const Instruction& instruction) {
  Instruction call{.opcode = "call", .type = instruction.type, .operands = instruction.operands};
  call.operands.push_back({.kind = Value::Kind::global, .name = fmt::format("__wide_{}", name)});
  return translate_call(call);
}

FunctionTranslation::Parts FunctionTranslation::wide_cast(const Instruction& instruction) {
  const std::string_view opcode = instruction.opcode;
  const Leaf from = leaf_of(*instruction.operands[0].type);
  const Leaf to = leaf_of(*instruction.type);
  if (from.is_floating || to.is_floating)
    return call_helper(fmt::format("{}{}", opcode, std::min(from.bits, to.bits)), instruction);
  const std::string value = scalar(instruction.operands[0]);
  if (from.bits > 64) return {resized({}, to, value, 'u')};
  const std::string low = resized(from, {}, value, opcode == "sext" ? 's' : 'u');
  return {low, opcode == "sext" ? compute({}, "shr.s64", {low, "63"}) : "0"};
}

// PTX shifts all bits out by a count that is too large, as one that has gone below zero is.
FunctionTranslation::Parts FunctionTranslation::wide_shift(const Instruction& instruction) {
  const Parts value = parts(instruction.operands[0]);
  const std::string count = resized({}, {32}, scalar(instruction.operands[1]), 'u');
  const bool rises = instruction.opcode == "shl";
  const std::string& giver = value[rises ? 0 : 1];
  const char* shift = rises ? "shl.b64" : instruction.opcode == "ashr" ? "shr.s64" : "shr.u64";
  const std::string kept = compute({}, rises ? "shl.b64" : "shr.u64", {value[rises ? 1 : 0], count});
  const std::string given =
      compute({}, rises ? "shr.u64" : "shl.b64", {giver, compute({32}, "sub.u32", {"64", count})});
  const std::string far = compute({}, shift, {giver, compute({32}, "sub.u32", {count, "64"})});
  const std::string taker =
      compute({}, "selp.u64",
              {compute({}, "or.b64", {kept, given}), far, compute({1}, "setp.lt.u32", {count, "64"})});
  const std::string rest = compute({}, shift, {giver, count});
  return rises ? Parts{rest, taker} : Parts{taker, rest};
}

FunctionTranslation::Parts FunctionTranslation::translate_wide(const Instruction& instruction) {
  const std::string opcode(instruction.opcode);
  if (instruction.operands.size() == 1) return wide_cast(instruction);
  if (opcode == "shl" || opcode.ends_with("shr")) return wide_shift(instruction);
  if (opcode.ends_with("div") || opcode.ends_with("rem")) return call_helper(opcode, instruction);
  const Parts a = parts(instruction.operands[0]);
  const Parts b = parts(instruction.operands[1]);
  if (opcode == "icmp") {
    const std::string_view predicate = instruction.predicate;
    const std::string test = "setp." + std::string(predicate.substr(predicate.size() - 2));
    return {compute({1}, "selp.pred",
                    {compute({1}, test + ".u64", {a[0], b[0]}),
                     compute({1}, test + (predicate[0] == 's' ? ".s64" : ".u64"), {a[1], b[1]}),
                     compute({1}, "setp.eq.u64", {a[1], b[1]})})};
  }
  if (opcode == "mul") {
    const std::string carried =
        compute({}, "mad.lo.u64", {a[0], b[1], compute({}, "mul.hi.u64", {a[0], b[0]})});
    return {compute({}, "mul.lo.u64", {a[0], b[0]}), compute({}, "mad.lo.u64", {a[1], b[0], carried})};
  }
  const bool carries = opcode == "add" || opcode == "sub";
  return {compute({}, opcode + (carries ? ".cc.u64" : ".b64"), {a[0], b[0]}),
          compute({}, opcode + (carries ? "c.u64" : ".b64"), {a[1], b[1]})};
}

}  // namespace warpwalk::ir
