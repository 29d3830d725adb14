// Addresses, loads, stores, and copies of whole structs and arrays.
#include <fmt/ranges.h>

#include <bit>

#include "kernels/base/memory_size.hpp"
#include "kernels/compiler/ir/peephole.hpp"
#include "kernels/compiler/ir/translation.hpp"

namespace warpwalk::ir {
namespace {

// A longer copy is a loop.
constexpr std::uint64_t longest_plain_copy = 256;

// Empty unless the name is that of a built-in variable.
std::string special_register(const Value& address, std::uint64_t offset) {
  const std::string& name = address.name;
  const std::string_view vector = name == "threadIdx"  ? "tid"
                                  : name == "blockIdx" ? "ctaid"
                                  : name == "blockDim" ? "ntid"
                                  : name == "gridDim"  ? "nctaid"
                                                       : "";
  if (address.kind != Value::Kind::global || vector.empty()) return "";
  return fmt::format("%{}.{}", vector, "xyz"[offset / 4 % 3]);
}

std::string stored_type(const Leaf& leaf) { return leaf.bits <= 8 ? "u8" : leaf.type(); }

std::string access_modifiers(bool is_volatile, std::string_view space) {
  if (!is_volatile) return std::string(space);
  return fmt::format(".volatile{}", space == shared_memory || space == global_memory ? space : "");
}

}  // namespace

std::string FunctionTranslation::address_of(const Value& global) {
  std::string address;
  const auto variable = unit_.module.globals.find(global.name);
  if (!special_register(global, 0).empty()) {
    address = reserve(12, 4);
    for (std::uint64_t offset = 0; offset < 12; offset += 4)
      emit("st.u32 [{}+{}], {}", address, offset, copy({32}, special_register(global, offset)));
  } else {
    address = copy({}, unit_.symbol(global.name));
    if (variable != unit_.module.globals.end() && variable->second.space == shared_space)
      address = compute({}, "cvta.shared.u64", {address});
  }
  if (global.bits == 0) return address;
  return compute({}, "add.s64", {address, std::to_string(static_cast<std::int64_t>(global.bits))});
}

std::string FunctionTranslation::translate_address(const Instruction& instruction) {
  std::string address = scalar(instruction.operands[0]);
  const Type* type = instruction.element;
  Bits offset = 0;
  for (std::size_t k = 1; k < instruction.operands.size(); ++k) {
    const Value& index = instruction.operands[k];
    const Type& element = k == 1 ? *type : type->member(index.bits);
    if (index.kind == Value::Kind::number) {
      offset += k == 1 ? index.bits * type->size : type->offset_of(index.bits);
    } else {
      std::string step = resized(leaf_of(*index.type), {}, scalar(index), 's');
      if (!std::has_single_bit(element.size)) {
        step = compute({}, "mul.lo.u64", {step, std::to_string(element.size)});
      } else if (element.size > 1) {
        step = compute({}, "shl.b64", {step, std::to_string(std::countr_zero(element.size))});
      }
      address = compute({}, "add.s64", {address, step});
    }
    type = &element;
  }
  if (offset == 0) return address;
  return compute({}, "add.s64", {address, std::to_string(static_cast<std::int64_t>(offset))});
}

// Of the access just emitted, which lies `offset` bytes into something with that alignment.
void FunctionTranslation::mark_alignment(const Pointer& address, std::uint64_t alignment,
                                         std::uint64_t offset) {
  if (!unit_.optimises || address.space == ".param") return;
  const std::uint64_t both = alignment | offset;
  code_.insert(code_.size() - 1, fmt::format("{}{}", alignment_mark, both & -both));
}

// A run of bit fields may have an odd number of bytes, which then move one by one.
FunctionTranslation::Parts FunctionTranslation::load(const Type& type, const Pointer& address,
                                                     const Instruction* access) {
  const std::string how = access_modifiers(access != nullptr && access->is_volatile, address.space);
  Parts loaded;
  for (const Leaf& leaf : leaves_of(type)) {
    const auto place = [&](std::uint64_t byte) {
      return fmt::format("[{}+{}]", address.base,
                         address.offset + static_cast<std::int64_t>(leaf.offset + byte));
    };
    std::string value = "0";
    if (std::has_single_bit(leaf.bits)) {
      value = compute({std::max(leaf.bits, 8U)}, fmt::format("ld{}.{}", how, stored_type(leaf)), {place(0)});
      if (access != nullptr && !access->is_volatile) mark_alignment(address, access->alignment, leaf.offset);
    } else {
      for (std::uint32_t byte = 0; 8 * byte < leaf.bits; ++byte) {
        value = compute(leaf, "bfi." + Leaf{std::max(leaf.bits, 32U)}.type('b'),
                        {compute(leaf, fmt::format("ld{}.u8", how), {place(byte)}), value,
                         std::to_string(8 * byte), "8"});
      }
    }
    loaded.push_back(leaf.bits == 1 ? resized({8}, leaf, value, 'u') : value);
    if (address.base.starts_with("$in")) arguments_[loaded.back()] = value;
  }
  return loaded;
}

void FunctionTranslation::store(const Type& type, const Pointer& address, const Parts& value,
                                const Instruction* access) {
  const std::string how = access_modifiers(access != nullptr && access->is_volatile, address.space);
  const std::vector<Leaf> leaves = leaves_of(type);
  for (std::size_t k = 0; k < leaves.size(); ++k) {
    const Leaf& leaf = leaves[k];
    const std::int64_t offset = address.offset + static_cast<std::int64_t>(leaf.offset);
    if (std::has_single_bit(leaf.bits)) {
      emit("st{}.{} [{}+{}], {}", how, stored_type(leaf), address.base, offset,
           leaf.bits == 1 ? resized(leaf, {8}, value[k], 'u') : value[k]);
      if (access != nullptr && !access->is_volatile) mark_alignment(address, access->alignment, leaf.offset);
      continue;
    }
    for (std::uint32_t byte = 0; 8 * byte < leaf.bits; ++byte) {
      emit("st{}.u8 [{}+{}], {}", how, address.base, offset + byte,
           compute(leaf, "shr." + leaf.type(), {value[k], std::to_string(8 * byte)}));
    }
  }
}

FunctionTranslation::Parts FunctionTranslation::translate_load(const Instruction& instruction) {
  const Value& address = instruction.operands[0];
  if (address.kind == Value::Kind::local && locals_.contains(address.name))
    return {read_local(instruction, locals_.at(address.name))};
  if (const std::string special = special_register(address, address.bits);
      !special.empty() && instruction.type->bits == 32)
    return {copy({32}, special)};
  return load(*instruction.type, pointer(address), &instruction);
}

// memcpy and memset. As in NVRTC's code, only what is as wide as a vector type moves as a vector.
void FunctionTranslation::translate_block_move(const Instruction& call, bool fills) {
  const Value& source = call.operands[1];
  if (call.operands[2].kind != Value::Kind::number || (fills && source.kind != Value::Kind::number))
    unit_.refuse(fills ? "__builtin_memset" : "__builtin_memcpy");
  const std::uint64_t size = call.operands[2].bits;
  if (size == 0) return;
  const auto literal = unit_.module.globals.find(source.name);
  bool is_literal = source.kind == Value::Kind::global && literal != unit_.module.globals.end() &&
                    literal->second.is_literal && source.bits == 0;
  Image image = is_literal ? image_of(literal->second.initial) : Image{};
  is_literal = is_literal && image.addresses.empty();
  image.bytes.resize(is_literal ? memory_size(size) : 8,
                     is_literal ? 0 : static_cast<std::uint8_t>(source.bits));
  const bool is_known = fills || is_literal;

  std::uint64_t width = std::min({call.operands[0].alignment, is_known ? 8 : source.alignment, size & -size});
  width = std::min<std::uint64_t>(width, width == 8 && size > 8 && !is_known ? 4 : 16);
  const std::uint64_t count = is_known ? 1 : std::max<std::uint64_t>(width / 4, 1);
  const Leaf leaf{static_cast<std::uint32_t>(8 * width / count)};
  const std::string type = (count > 1 ? fmt::format("v{}.", count) : "") + stored_type(leaf);
  const bool is_volatile = call.operands[3].is(1);

  const bool loops = size > longest_plain_copy && !is_literal;
  Pointer to = loops ? Pointer{scalar(call.operands[0])} : pointer(call.operands[0]);
  Pointer from = is_known ? Pointer{"0"} : loops ? Pointer{scalar(source)} : pointer(source);
  std::string done;
  const std::string again = fmt::format("$copy{}", label_count_++);
  if (loops) {
    done = new_register({});
    emit("mov.u64 {}, 0", done);
    code_ += again + ":\n";
    to.base = compute({}, "add.s64", {to.base, done});
    from.base = compute({}, "add.s64", {from.base, done});
  }
  Parts pieces;
  for (std::uint64_t offset = 0; offset < (loops ? width : size); offset += width) {
    if (is_known) {
      pieces.push_back(std::to_string(read_bits(image.bytes, fills ? 0 : offset, leaf.bits / 8)));
    } else {
      Parts registers(count);
      for (std::string& name : registers) name = new_register(leaf);
      pieces.push_back(count > 1 ? fmt::format("{{{}}}", fmt::join(registers, ", ")) : registers[0]);
      emit("ld{}.{} {}, [{}+{}]", access_modifiers(is_volatile, from.space), type, pieces.back(), from.base,
           from.offset + static_cast<std::int64_t>(offset));
    }
  }
  for (std::size_t k = 0; k < pieces.size(); ++k) {
    emit("st{}.{} [{}+{}], {}", access_modifiers(is_volatile, to.space), type, to.base,
         to.offset + static_cast<std::int64_t>(k * width), pieces[k]);
    if (count == 1 && !is_volatile && !loops) mark_alignment(to, call.operands[0].alignment, k * width);
  }
  if (!loops) return;
  emit("add.u64 {0}, {0}, {1}", done, width);
  emit("@{} bra {}", compute({1}, "setp.lt.u64", {done, std::to_string(size)}), again);
}

}  // namespace warpwalk::ir
