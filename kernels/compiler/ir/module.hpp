// A file of LLVM's IR, parsed: as much of the language as clang writes when it makes no vectors.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/compiler/ir/metadata.hpp"
#include "kernels/compiler/ir/types.hpp"
#include "kernels/trace/value.hpp"

namespace warpwalk::ir {

struct Value {
  enum class Kind : std::uint8_t {
    undefined,
    local,       // `name`.
    global,      // The address of `name`, plus `bits`.
    number,      // `bits`, and `high` above them. An aggregate of this kind is all zeros.
    text,        // The bytes of `name`.
    aggregate,   // `items`.
    expression,  // The instruction `name`, of `items`.
  };

  Kind kind = Kind::undefined;
  const Type* type = nullptr;
  std::string name;
  Bits bits = 0;
  Bits high = 0;
  std::vector<Value> items;

  // Of a pointer that is an argument or a parameter.
  const Type* by_value = nullptr;  // What it points to is passed in its place.
  std::uint64_t alignment = 1;
  bool is_restricted = false;
  bool is_read_only = false;

  [[nodiscard]] bool is(std::int64_t number) const {
    return kind == Kind::number && bits == static_cast<Bits>(number);
  }
};

struct Instruction {
  std::string result;
  std::string_view opcode;
  const Type* type = nullptr;     // Of the result.
  const Type* element = nullptr;  // What an alloca holds, or a getelementptr steps over.
  std::vector<Value> operands;    // A call's last is its callee, unless it is inline PTX.
  std::vector<std::string> labels;
  std::string_view predicate;
  std::vector<std::uint64_t> indices;  // Of a member.
  std::uint64_t alignment = 1;
  bool is_signed = false;    // It may not overflow. An `or` that is both has no bit in both operands.
  bool is_unsigned = false;  // Nor may it as an unsigned one.
  bool is_positive = false;  // Of a zext: its operand has no sign bit.
  bool is_volatile = false;
  std::string assembly;
  std::string constraints;
  std::string_view location;  // Both are references to metadata.
  std::string_view variable;  // Of a #dbg_declare.
  std::string unreadable;     // What it has that we lack. Only translating it is an error.
};

struct Block {
  std::string label;
  std::vector<Instruction> instructions;
};

struct Function {
  std::string name;
  bool is_kernel = false;
  std::uint64_t max_threads = 0;
  const Type* result = nullptr;
  std::vector<Value> parameters;
  std::vector<Block> blocks;  // None if it is only declared.
  std::string_view debug;
  std::string unreadable;
};

constexpr std::uint64_t shared_space = 3;

struct Global {
  std::string name;
  std::uint64_t space = 0;
  bool is_external = false;
  bool is_literal = false;  // A string, or the first value of a local array.
  Value initial;            // It has the variable's type.
  std::uint64_t alignment = 1;
  std::string_view debug;
  std::string unreadable;
};

struct Module {
  // Keeps views of `text`.
  explicit Module(std::string_view text);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module() = default;

  Types types;
  Metadata metadata;
  std::map<std::string, Global, std::less<>> globals;
  std::map<std::string, Function, std::less<>> functions;
};

// A global variable's, with no scope.
std::string source_name(const std::string& symbol);

// These two throw Unreadable. The first reads attributes too.
Value parse_value(Words& words, Types& types, const Type* type);
inline Value parse_typed_value(Words& words, Types& types) {
  return parse_value(words, types, types.parse(words));
}

Instruction parse_instruction(std::string_view text, Types& types);

}  // namespace warpwalk::ir
