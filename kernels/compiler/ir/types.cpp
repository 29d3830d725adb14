#include "kernels/compiler/ir/types.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "kernels/base/round_up.hpp"

namespace warpwalk::ir {
namespace {

Type scalar_type(Type::Kind kind, std::uint64_t bits) {
  const std::uint64_t size = std::bit_ceil((bits + 7) / 8);
  return {kind, static_cast<std::uint32_t>(bits), size, size};
}

void add_leaves(const Type& type, std::uint64_t offset, std::vector<Leaf>& leaves) {
  for (std::uint32_t done = 0; done < type.bits; done += 64)
    leaves.push_back(
        {std::min(type.bits - done, 64U), type.kind == Type::Kind::floating, offset + (done / 8)});
  const std::uint64_t count = type.kind == Type::Kind::array ? type.count : type.members.size();
  for (std::uint64_t k = 0; k < count; ++k) add_leaves(type.member(k), offset + type.offset_of(k), leaves);
}

}  // namespace

std::uint32_t Leaf::register_bits() const { return bits == 1 ? 1 : std::max(std::bit_ceil(bits), 16U); }

std::string Leaf::type(char sign) const {
  return bits == 1 ? "pred" : fmt::format("{}{}", is_floating ? 'f' : sign, register_bits());
}

std::vector<Leaf> leaves_of(const Type& type) {
  std::vector<Leaf> leaves;
  add_leaves(type, 0, leaves);
  return leaves;
}

const Type* Types::parse(Words& words) {
  while (!words.peek().empty()) {
    const std::string_view word = words.take();
    if (word == "{") return parse_record(words, false);
    if (word == "<") {
      if (!words.accept("{")) throw Unreadable{"a vector of clang's own"};
      const Type* packed = parse_record(words, true);
      words.expect(">");
      return packed;
    }
    if (word == "[") {
      const std::uint64_t count = words.take_number();
      words.expect("x");
      const Type* element = parse(words);
      words.expect("]");
      return &types_.emplace_back(
          Type{Type::Kind::array, 0, count * element->size, element->alignment, count, {element}});
    }
    if (const Type* type = named(word)) {
      if (word == "ptr" && words.accept("addrspace")) words.skip_brackets();
      return type;
    }
    words.skip_brackets();
  }
  throw Unreadable{};
}

const Type* Types::parse_record(Words& words, bool is_packed) {
  Type record{.kind = Type::Kind::record};
  while (!words.accept("}")) {
    const Type* member = parse(words);
    const std::uint64_t alignment = is_packed ? 1 : member->alignment;
    record.members.push_back(member);
    record.offsets.push_back(round_up(record.size, alignment));
    record.size = record.offsets.back() + member->size;
    record.alignment = std::max(record.alignment, alignment);
    words.accept(",");
  }
  record.size = round_up(record.size, record.alignment);
  return &types_.emplace_back(std::move(record));
}

// Null if the word is no type.
const Type* Types::named(std::string_view word) {
  if (const auto known = named_.find(word); known != named_.end()) return known->second;
  Type type;
  if (const auto defined = definitions_.find(word); defined != definitions_.end()) {
    Words definition(defined->second);
    if (definition.peek() != "opaque") type = *parse(definition);
    type.name = unquoted(word);
    type.name.erase(0, type.name.find('.') + 1);
  } else if (word == "ptr") {
    type = scalar_type(Type::Kind::pointer, 64);
  } else if (word == "float" || word == "double") {
    type = scalar_type(Type::Kind::floating, word == "float" ? 32 : 64);
  } else if (const std::uint64_t bits = word.starts_with('i') ? number_in(word.substr(1)) : 0; bits > 0) {
    if (bits > 64 && bits != 128) throw Unreadable{fmt::format("an integer of {} bits", bits)};
    type = scalar_type(Type::Kind::integer, bits);
  } else if (word == "half" || word == "bfloat" || word == "fp128") {
    throw Unreadable{word == "half" ? "_Float16" : word == "bfloat" ? "__bf16" : "__float128"};
  } else if (word != "void") {
    return nullptr;
  }
  return named_[word] = &types_.emplace_back(std::move(type));
}

}  // namespace warpwalk::ir
