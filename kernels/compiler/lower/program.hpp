// One kernel, lowered: every call inlined, every address virtual, every probe placed. Both devices run this.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/compiler/compilation.hpp"
#include "kernels/compiler/ptx/type.hpp"
#include "kernels/trace/trace.hpp"

namespace warpwalk::lower {

using ptx::Type;

// A register or a constant.
struct Value {
  std::uint32_t reg = no_index;
  Bits bits = 0;
  Type type = Type::b64;

  [[nodiscard]] bool is_constant() const { return reg == no_index; }
};

inline Value constant(Bits bits, Type type = Type::b64) { return {no_index, bits, type}; }

enum class Action : std::uint8_t {
  compute,       // The PTX instruction `name`, with one result. instruction_set.hpp lists them.
  special,       // Reads the special register `name`, or "activemask".
  argument,      // Reads byte `index` of the kernel's arguments.
  set,           // Records inputs[0] as variable `index`.
  load,          // These three are guarded, unless `direct`.
  store,         //
  atomic,        // Always has a result.
  barrier,       // If it counts, `name` is popc, and or or.
  warp_barrier,  // These three take the warp mask as their last input.
  shuffle,
  vote,  // `name` is vote, match or redux.
  fence,
  print,   // Inputs: the addresses of the format and of the packed arguments.
  branch,  // To `index`, if inputs[0] differs from `negated`.
  jump,    // Forwards, to `index`.
  loop,    // Backwards, to `index`. Counts against the step limit. Inputs: see loop_bounds.hpp.
  exit,
  fail,   // Raises `fault`, described by `name`, and exits.
  check,  // Raises `fault`, described by `name`, if inputs[0] holds. The thread goes on.
          // For a `row_overrun`, if that index is not below inputs[1]: see Lowering::guard_rows.
};

// Where an instruction comes from, as Site says.
struct Origin {
  Place place;
  bool in_library = false;
  std::uint32_t frame = 0;
};

struct Instruction {
  Action action = Action::compute;
  std::string name;
  std::vector<std::string> modifiers;  // Types too, in order.
  Type type = Type::b32;
  Type source_type = Type::b32;  // The second of two types, else the same as `type`.
  Operation operation = Operation::other;

  std::vector<Value> results;
  std::vector<Value> inputs;
  std::uint32_t index = no_index;
  bool negated = false;
  bool may_overflow = false;  // A signed add, sub or mul, which a guard watches.
  // By the lowering, as a loop's gap or a shared address made generic is: no GPU runs it.
  bool is_added = false;
  FaultKind fault = FaultKind::failed_assert;
  std::uint8_t perturbation = 0;  // Of its rounding: see devices/rounding.hpp.

  Value address;
  Bits offset = 0;  // Added to `address`.
  // A nameless place on the stack, known to be sound: byte `offset`, with no guard or record.
  bool direct = false;
  Ordering ordering = Ordering::plain;
  Scope scope = Scope::device;
  Fences fences = Fences::all;
  bool is_return = false;  // As Site has these.
  std::string unset;

  Origin origin;

  [[nodiscard]] bool has(std::string_view modifier) const {
    return std::ranges::find(modifiers, modifier) != modifiers.end();
  }

  [[nodiscard]] bool involves_warp() const {
    return action == Action::warp_barrier || action == Action::shuffle || action == Action::vote;
  }

  // The scalars, and the bytes, that an access moves.
  [[nodiscard]] std::uint32_t parts() const {
    return static_cast<std::uint32_t>(action == Action::store ? inputs.size() : results.size());
  }
  [[nodiscard]] std::uint32_t access_size() const { return parts() * size_of(type); }
};

// Whether its `index` is that of the instruction that it may go to.
inline bool transfers(const Instruction& instruction) {
  const Action action = instruction.action;
  return action == Action::jump || action == Action::branch || action == Action::loop;
}

// A shared or local array, and where it lies in the block's shared memory or the thread's stack.
struct PlacedArray {
  Array array;
  std::uint32_t placement = 0;
  bool dynamic = false;  // Its size is the launch's.
  std::string symbol;    // Of a shared one.
};

struct Program {
  Kernel kernel;  // kernel.sites[k] describes instructions[k].
  std::vector<Instruction> instructions;
  std::vector<Type> registers;  // pred, b16, b32 or b64.
  std::vector<PlacedArray> arrays;
  std::vector<std::string> file_names;

  std::uint32_t static_shared_bytes = 0;  // Rounded up to where dynamic shared memory starts.
  std::uint32_t stack_bytes = 0;
  std::vector<std::uint32_t> parameter_offsets;
  std::uint32_t argument_bytes = 0;

  std::string ptx_version;
  std::string ptx_target;
  compiler::LazyFacts facts;  // May be null.

  [[nodiscard]] bool has(Action action) const {
    return std::ranges::find(instructions, action, &Instruction::action) != instructions.end();
  }
};

}  // namespace warpwalk::lower
