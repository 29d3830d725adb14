// Pointers in an optimised build: each has a state space, and a constant that its accesses add.
#include <bit>

#include "kernels/compiler/ir/translation.hpp"

namespace warpwalk::ir {
namespace {

// A constant is taken out of an index only while the rest still points near the array.
constexpr std::int64_t largest_folded_offset = 1 << 17;

}  // namespace

const Instruction* FunctionTranslation::definition(const Value& value, std::string_view opcode) const {
  const auto found = value.kind == Value::Kind::local ? definitions_.find(value.name) : definitions_.end();
  const bool matches = found != definitions_.end() && found->second->unreadable.empty() &&
                       (opcode.empty() || found->second->opcode == opcode);
  return matches ? found->second : nullptr;
}

// Such a struct is read where the launch put it. Any other is copied to the stack.
bool FunctionTranslation::is_only_loaded(const std::string& name) const {
  for (const Block& block : blocks_) {
    for (const Instruction& user : block.instructions) {
      if (user.opcode == "load" || std::ranges::count(user.operands, name, &Value::name) == 0) continue;
      const auto numbers = std::ranges::count(user.operands, Value::Kind::number, &Value::kind);
      if (user.opcode != "getelementptr" || numbers + 1 != std::ssize(user.operands) ||
          !is_only_loaded(user.result))
        return false;
    }
  }
  return true;
}

// That of all that the pointer may come from. Only a shared address differs from the generic one, so one that
// is chosen among others stays generic.
std::string_view FunctionTranslation::space_of_choice(const Instruction& choice) {
  std::set<std::string_view> spaces;
  std::set<const Instruction*> seen{&choice};
  for (std::vector<const Instruction*> open{&choice}; !open.empty();) {
    const Instruction& user = *open.back();
    open.pop_back();
    for (const Value& source : user.operands) {
      if (source.type->kind != Type::Kind::pointer || source.kind == Value::Kind::undefined) continue;
      const Instruction* maker = definition(source);
      if (maker == nullptr ||
          (maker->opcode != "phi" && maker->opcode != "select" && maker->opcode != "getelementptr")) {
        const auto known = pointers_.find(source.name);
        spaces.insert(source.kind == Value::Kind::local && known != pointers_.end() ? known->second.space
                                                                                    : "");
      } else if (seen.insert(maker).second) {
        open.push_back(maker);
      }
    }
  }
  if (spaces.contains(global_memory)) spaces.erase(read_only_memory);
  return spaces.size() == 1 && !spaces.contains(shared_memory) ? *spaces.begin() : "";
}

FunctionTranslation::Pointer FunctionTranslation::pointer(const Value& value) {
  if (!unit_.optimises) return {scalar(value)};
  if (const auto known = pointers_.find(value.name);
      value.kind == Value::Kind::local && known != pointers_.end())
    return known->second;
  const auto variable = unit_.module.globals.find(value.name);
  if (value.kind != Value::Kind::global || variable == unit_.module.globals.end()) return {scalar(value)};
  const auto offset = static_cast<std::int64_t>(value.bits);
  if (variable->second.space == shared_space)
    return {copy({32}, unit_.symbol(value.name)), offset, shared_memory};
  if (variable->second.is_external) return {scalar(value)};
  return {copy({}, unit_.symbol(value.name)), offset,
          unit_.is_constant(value.name) ? ".const" : global_memory};
}

std::string FunctionTranslation::generic(const Pointer& address) {
  std::string sum = address.base;
  if (address.space == shared_memory)
    sum = compute({}, "cvta.shared.u64", {compute({}, "cvt.u64.u32", {sum})});
  return address.offset == 0 ? sum : compute({}, "add.s64", {sum, std::to_string(address.offset)});
}

// So that a[i], a[i + 1] and a[i + 2] share one register.
void FunctionTranslation::add_index(Pointer& address, const Value& whole_index, std::uint64_t size) {
  const Leaf width{address.space == shared_memory ? 32U : 64U};
  const Value* index = &whole_index;
  char sign = 's';
  bool is_positive = false;
  if (const Instruction* cast = definition(*index);
      cast != nullptr && cast->opcode.ends_with("ext") && cast->operands[0].type->bits == 32) {
    index = cast->operands.data();
    is_positive = cast->is_positive;
    if (cast->opcode == "zext" && !is_positive) sign = 'u';
  }
  const Leaf leaf = leaf_of(*index->type);
  for (const Instruction* sum = definition(*index); sum != nullptr; sum = definition(*index)) {
    const bool adds = sum->opcode == "add" || (sum->opcode == "or" && sum->is_signed);
    if (!adds || sum->operands[1].kind != Value::Kind::number) break;
    is_positive = is_positive && sum->is_unsigned;
    const bool is_exact =
        leaf.bits >= width.bits || is_positive || (sign == 's' ? sum->is_signed : sum->is_unsigned);
    const auto offset = static_cast<std::int64_t>(sum->operands[1].bits * size);
    if (!is_exact || offset > largest_folded_offset || offset < (sign == 's' ? -largest_folded_offset : 0))
      break;
    address.offset += offset;
    index = sum->operands.data();
  }

  std::string step = scalar(*index);
  if (leaf.bits == 32 && width.bits == 64 && size > 1 && size >> 31 == 0) {
    step = compute(width, fmt::format("mul.wide.{}32", sign), {step, std::to_string(size)});
  } else if (step = resized(leaf, width, step, sign); !std::has_single_bit(size)) {
    address.base = compute(width, "mad.lo." + width.type('s'), {step, std::to_string(size), address.base});
    return;
  } else if (size > 1) {
    step = compute(width, "shl." + width.type('b'), {step, std::to_string(std::countr_zero(size))});
  }
  address.base = compute(width, "add." + width.type('s'), {address.base, step});
}

FunctionTranslation::Pointer FunctionTranslation::element_pointer(const Instruction& instruction) {
  Pointer address = pointer(instruction.operands[0]);
  const Type* type = instruction.element;
  for (std::size_t k = 1; k < instruction.operands.size(); ++k) {
    const Value& index = instruction.operands[k];
    const Type& element = k == 1 ? *type : type->member(index.bits);
    if (index.kind == Value::Kind::number) {
      address.offset +=
          static_cast<std::int64_t>(k == 1 ? index.bits * type->size : type->offset_of(index.bits));
    } else {
      add_index(address, index, element.size);
    }
    type = &element;
  }
  return address;
}

// After the instruction has its register.
void FunctionTranslation::infer_space(const Instruction& instruction) {
  if (instruction.type == nullptr || instruction.type->kind != Type::Kind::pointer) return;
  std::string_view space;
  if (instruction.opcode == "phi" || instruction.opcode == "select") space = space_of_choice(instruction);
  if (instruction.opcode == "load" && pointer(instruction.operands[0]).space == ".param")
    space = global_memory;
  pointers_[instruction.result] = {values_.at(instruction.result).at(0), 0, space};
}

}  // namespace warpwalk::ir
