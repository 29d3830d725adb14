// The types of LLVM's IR, laid out as nvptx64 has them.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "kernels/compiler/ir/words.hpp"

namespace warpwalk::ir {

struct Type {
  enum class Kind : std::uint8_t { none, integer, floating, pointer, array, record };

  Kind kind = Kind::none;
  std::uint32_t bits = 0;  // Of a scalar.
  std::uint64_t size = 0;
  std::uint64_t alignment = 1;
  std::uint64_t count = 0;           // Of an array.
  std::vector<const Type*> members;  // An array has one.
  std::vector<std::uint64_t> offsets;
  std::string name;  // Of a record, as the source has it.

  [[nodiscard]] bool is_scalar() const { return bits > 0 && bits <= 64; }
  [[nodiscard]] const Type& member(std::uint64_t k) const { return *members.at(kind == Kind::array ? 0 : k); }
  [[nodiscard]] std::uint64_t offset_of(std::uint64_t k) const {
    return kind == Kind::array ? k * members[0]->size : offsets.at(k);
  }
};

// The part of a value that one register holds. A 128-bit integer has two.
struct Leaf {
  std::uint32_t bits = 64;
  bool is_floating = false;
  std::uint64_t offset = 0;

  [[nodiscard]] std::uint32_t register_bits() const;      // 1, 16, 32 or 64.
  [[nodiscard]] std::string type(char sign = 'u') const;  // Its register's, in PTX: "s32", "f64", "pred".
};

std::vector<Leaf> leaves_of(const Type& type);

// Of a scalar.
inline Leaf leaf_of(const Type& type) { return {type.bits, type.kind == Type::Kind::floating}; }

class Types {
 public:
  void define(std::string_view name, std::string_view definition) { definitions_[name] = definition; }

  // Skips any attributes before it. Throws Unreadable, also for a vector or a 16-bit float.
  const Type* parse(Words& words);

 private:
  const Type* parse_record(Words& words, bool is_packed);
  const Type* named(std::string_view word);

  std::deque<Type> types_;
  std::map<std::string_view, std::string_view> definitions_;
  std::map<std::string_view, const Type*> named_;
};

}  // namespace warpwalk::ir
