// A function's text, its registers and operands, and the way of each instruction to its translation.
#include <fmt/ranges.h>

#include "kernels/compiler/ir/conditions.hpp"
#include "kernels/compiler/ir/peephole.hpp"
#include "kernels/compiler/ir/translation.hpp"
#include "kernels/compiler/text.hpp"

namespace warpwalk::ir {
namespace {

std::string constant_text(const Leaf& leaf, Bits bits) {
  if (!leaf.is_floating) return std::to_string(static_cast<std::int64_t>(bits));
  return leaf.bits == 32 ? fmt::format("0f{:08X}", bits) : fmt::format("0d{:016X}", bits);
}

// shims/opencl.cuh packs a reqd_work_group_size into a launch bound.
std::string block_size_directive(std::uint64_t bound) {
  if (bound >> 30 != 0)
    return fmt::format(".reqntid {}, {}, {}\n", bound & 2047, (bound >> 11) & 2047, (bound >> 22) & 255);
  return bound == 0 ? "" : fmt::format(".maxntid {}\n", bound);
}

// Which of an aggregate's leaves belong to the member at `indices`.
std::pair<std::ptrdiff_t, std::ptrdiff_t> leaves_of_member(const Type* type,
                                                           const std::vector<std::uint64_t>& indices) {
  std::ptrdiff_t first = 0;
  for (const std::uint64_t index : indices) {
    for (std::uint64_t k = 0; k < index; ++k) first += std::ssize(leaves_of(type->member(k)));
    type = &type->member(index);
  }
  return {first, first + std::ssize(leaves_of(*type))};
}

}  // namespace

FunctionTranslation::FunctionTranslation(ModuleTranslation& unit, const Function& function)
    : unit_(unit), metadata_(unit.module.metadata), function_(function), blocks_(function.blocks) {}

std::string FunctionTranslation::run() {
  const Node& described = metadata_.at(function_.debug);
  unit_.move_to(described);
  if (!function_.unreadable.empty()) unit_.refuse(function_.unreadable);
  const std::string symbol = unit_.symbol(function_.name);
  if (!described.kind.empty()) {
    entry_ = scope_entries_[&described] = unit_.debug.add(0, ptx::Tag::function, described);
    ptx::DebugEntry& entry = unit_.debug.entries[entry_];
    entry.symbol = symbol;
    entry.first_label = "$begin";
    entry.end_label = "$end";
    is_users_ = entry.file != 0;
    if (is_users_) code_ = fmt::format(".loc {} {} 0\n", entry.file, entry.line);
  }
  if (unit_.optimises) {
    order_blocks();
    for (const Block& block : blocks_) {
      for (const Instruction& instruction : block.instructions)
        definitions_[instruction.result] = &instruction;
    }
  } else {
    join_conditions(blocks_);
    find_locals();
  }
  const std::string parameters = take_parameters();
  place_locals();
  for (const Leaf& leaf : leaves_of(*function_.result)) result_.push_back(new_register(leaf));
  for (const Block& block : blocks_) {
    block_ = &block;
    // Each early return has a copy of its own of the last block, so nothing may be left that leads there.
    if (&block == &blocks_.back() && blocks_.size() > 1 && !labels_.contains(block.label)) continue;
    code_ += label_of(block.label) + ":\n";
    computed_.clear();
    for (const Instruction& instruction : block.instructions) {
      locate(instruction);
      translate(instruction);
    }
  }
  finish_body();
  if (unit_.optimises) code_ = peephole(code_);

  std::string text = function_.is_kernel ? ".entry " : ".func ";
  if (function_.result->kind != Type::Kind::none)
    text += fmt::format("(.param .align {} .b8 $result[{}]) ", function_.result->alignment,
                        function_.result->size);
  text += fmt::format("{}({})\n", symbol, parameters);
  text += block_size_directive(function_.max_threads);
  text += "{\n";
  for (const auto& [bits, count] : register_counts_)
    text += fmt::format(".reg .{} {}<{}>;\n", Leaf{bits}.type('b'), register_prefix(bits), count);
  if (!unit_.optimises) text += "$begin:\n";
  if (stack_size_ > 0) {
    text += fmt::format(".local .align 16 .b8 $stack[{}];\n", stack_size_);
    text += ".reg .b64 %SP, %SPL;\nmov.u64 %SPL, $stack;\ncvta.local.u64 %SP, %SPL;\n";
  }
  return text + code_ + (unit_.optimises ? "}\n" : "$end:\n}\n");
}

// Short, since DWARF has eight letters for a register's name. An optimised build is shown, so it has NVRTC's.
const char* FunctionTranslation::register_prefix(std::uint32_t bits) const {
  if (unit_.optimises) return bits == 1 ? "%p" : bits == 16 ? "%rs" : bits == 32 ? "%r" : "%rd";
  return bits == 1 ? "%P" : bits == 16 ? "%H" : bits == 32 ? "%W" : "%D";
}

std::string FunctionTranslation::new_register(const Leaf& leaf) {
  return register_prefix(leaf.register_bits()) + std::to_string(register_counts_[leaf.register_bits()]++);
}

std::string FunctionTranslation::compute(const Leaf& result, std::string_view mnemonic, const Parts& inputs) {
  const std::string operands = fmt::format("{}", fmt::join(inputs, ", "));
  const bool may_repeat = unit_.optimises && !mnemonic.starts_with("ld") &&
                          !compiler::contains_any(mnemonic, {".cc", "addc", "subc"});
  std::string once;
  std::string& name = may_repeat ? computed_[fmt::format("{} {}", mnemonic, operands)] : once;
  if (name.empty()) emit("{} {}, {}", mnemonic, name = new_register(result), operands);
  return name;
}

std::string FunctionTranslation::copy(const Leaf& leaf, const std::string& source) {
  return compute(leaf, "mov." + leaf.type(), {source});
}

FunctionTranslation::Parts FunctionTranslation::parts(const Value& value) {
  Parts all;
  switch (value.kind) {
    case Value::Kind::local:
      if (pointers_.contains(value.name)) return {generic(pointer(value))};
      if (!values_.contains(value.name)) throw Unreadable{"a jump into a loop"};
      return values_.at(value.name);
    case Value::Kind::global: return {address_of(value)};
    case Value::Kind::expression:
      return result_of({.opcode = value.name, .type = value.type, .operands = value.items});
    case Value::Kind::text:
      for (const char byte : value.name) all.push_back(std::to_string(byte));
      break;
    case Value::Kind::aggregate:
      for (const Value& item : value.items) std::ranges::move(parts(item), std::back_inserter(all));
      break;
    case Value::Kind::number:
      for (const Leaf& leaf : leaves_of(*value.type))
        all.push_back(constant_text(leaf, all.empty() ? value.bits : value.high));
      break;
    case Value::Kind::undefined:
      for (const Leaf& leaf : leaves_of(*value.type)) all.push_back(new_register(leaf));
  }
  return all;
}

void FunctionTranslation::translate(const Instruction& instruction) {
  const std::string_view opcode = instruction.opcode;
  if (!instruction.unreadable.empty()) unit_.refuse(instruction.unreadable);
  if (opcode == "alloca" || opcode.starts_with("#dbg_")) return;
  if (opcode == "br" || opcode == "switch") {
    translate_branch(instruction);
  } else if (opcode == "ret") {
    translate_return(instruction, false);
  } else if (opcode == "unreachable") {
    emit("trap");
  } else if (unit_.optimises && opcode == "getelementptr") {
    const Pointer address = element_pointer(instruction);
    pointers_[instruction.result] = address;
  } else if (opcode != "store") {
    Parts result = unit_.optimises ? select_instruction(instruction) : Parts{};
    values_[instruction.result] = result.empty() ? result_of(instruction) : std::move(result);
    if (unit_.optimises) infer_space(instruction);
  } else if (const Value& target = instruction.operands[1];
             target.kind == Value::Kind::local && locals_.contains(target.name)) {
    write_local(locals_.at(target.name), instruction.operands[0]);
  } else {
    const Value& value = instruction.operands[0];
    const Pointer address = pointer(target);
    store(*value.type, address, parts(value), &instruction);
  }
}

FunctionTranslation::Parts FunctionTranslation::result_of(const Instruction& instruction) {
  const std::string_view opcode = instruction.opcode;
  const std::vector<Value>& operands = instruction.operands;
  if (opcode == "load") return translate_load(instruction);
  if (opcode == "getelementptr") return {translate_address(instruction)};
  if (opcode == "call") return translate_call(instruction);
  if (opcode == "asm") return translate_assembly(instruction);
  if (opcode == "extractvalue" || opcode == "insertvalue") {
    Parts whole = parts(operands[0]);
    const auto [first, end] = leaves_of_member(operands[0].type, instruction.indices);
    if (opcode == "extractvalue") return {whole.begin() + first, whole.begin() + end};
    std::ranges::copy(parts(operands[1]), whole.begin() + first);
    return whole;
  }
  if (opcode == "select") return translate_choice(instruction);
  if (opcode == "phi") {
    Parts chosen;
    for (const Leaf& leaf : leaves_of(*instruction.type))
      chosen.push_back(copy(leaf, incoming(instruction)[chosen.size()]));
    return chosen;
  }
  if (instruction.type->bits > 64 || operands[0].type->bits > 64) return translate_wide(instruction);
  if (opcode.ends_with("cmp")) return {translate_comparison(instruction)};
  return {operands.size() == 2 ? translate_binary(instruction) : translate_cast(instruction)};
}

}  // namespace warpwalk::ir
