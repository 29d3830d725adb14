// A PTX file, parsed, with the names inside each function resolved.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/compiler/ptx/debug_info.hpp"
#include "kernels/compiler/ptx/type.hpp"
#include "kernels/trace/kernel.hpp"

namespace warpwalk::ptx {

struct Operand {
  enum class Kind : std::uint8_t {
    absent,    // The sink "_", or no guard.
    reg,       // `index` into Function::registers.
    integer,   // `bits`.
    single,    // `bits` of a float.
    real,      // `bits` of a double.
    variable,  // `index` into Function::variables, plus `bits` bytes.
    label,     // `index` into Function::instructions.
    symbol,    // `name` of a module's variable or function, or of a special register; plus `bits` bytes.
    address,   // [items[0] + bits].
    group,     // {items}, (items) or items[0]|items[1].
  };

  Kind kind = Kind::absent;
  bool negated = false;
  std::uint32_t index = 0;
  Bits bits = 0;
  std::string name;
  std::vector<Operand> items;
};

// As a .loc directive gives it.
struct Location {
  std::uint32_t file = 0;
  std::uint32_t line = 0;
  std::uint32_t inlined_at = no_index;  // Into Function::inlined_calls.
};

struct Instruction {
  std::string name;                    // "add".
  std::vector<std::string> modifiers;  // "rn", "f32".
  Operand guard;
  std::vector<Operand> operands;
  Location location;
  // False if the operands have a form that we do not parse. Only running it is an error.
  bool readable = true;
};

enum class StateSpace : std::uint8_t { global, constant, shared, local, param };

// The address of `symbol` plus `addend`, as part of an initial value.
struct Relocation {
  std::uint64_t offset = 0;
  std::string symbol;
  Bits addend = 0;
  std::uint32_t size = sizeof(Address);
  std::uint32_t first_byte = 0;  // Packed structs take an address a byte at a time.
};

struct Variable {
  std::string name;
  StateSpace space = StateSpace::global;
  Type type = Type::b8;
  std::uint32_t alignment = 1;
  std::uint64_t size = 0;
  bool external = false;
  Bytes initial;  // Zeros follow, up to `size`.
  std::vector<Relocation> relocations;
  std::size_t number = 0;  // Rises in the order of a module's declarations.
};

struct Function {
  std::string name;
  bool is_kernel = false;
  bool defined = false;
  bool sets_block_size = false;   // By __block_size__.
  std::uint64_t max_threads = 0;  // From __launch_bounds__; 0 for no bound.
  std::optional<Dim3> required_block;

  std::vector<Variable> variables;  // The result, if any, then the parameters, then the body's own.
  std::uint32_t result_count = 0;
  std::uint32_t parameter_count = 0;

  std::vector<Type> registers;
  std::vector<Instruction> instructions;
  std::vector<Location> inlined_calls;  // Each after the one that it is inlined at.

  // What debug information refers to: the outermost scope's labels, and the first register of each
  // declaration.
  std::map<std::string, std::uint32_t, std::less<>> labels;
  std::map<std::string, std::uint32_t, std::less<>> register_names;

  [[nodiscard]] const Variable& parameter(std::uint32_t k) const { return variables.at(result_count + k); }

  // `no_index` if there is none.
  [[nodiscard]] std::uint32_t find_register(std::string_view register_name) const;
};

struct Module {
  std::string version;  // "9.0".
  std::string target;   // "sm_75".
  std::map<std::string, Variable, std::less<>> variables;
  std::map<std::string, Function, std::less<>> functions;
  DebugInfo debug;
};

// Throws InputError.
Module parse(std::string_view text);

// "add.rn.f32".
std::string mnemonic_of(std::string_view name, const std::vector<std::string>& modifiers);

}  // namespace warpwalk::ptx
