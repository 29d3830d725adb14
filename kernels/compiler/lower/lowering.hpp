// The state of lowering one kernel. Its functions are spread over the translate_*.cpp files, by subject.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "kernels/base/error.hpp"
#include "kernels/base/round_up.hpp"
#include "kernels/compiler/lower/builder.hpp"
#include "kernels/compiler/lower/local_overruns.hpp"
#include "kernels/compiler/lower/lower.hpp"
#include "kernels/compiler/lower/reach.hpp"
#include "kernels/compiler/lower/register_use.hpp"
#include "kernels/compiler/lower/row_subscripts.hpp"
#include "kernels/compiler/lower/source_map.hpp"

namespace warpwalk::lower {

// The variables of a function that may be read before anything is put in them.
struct UnsetVariables {
  UnsetVariables() = default;
  UnsetVariables(const Context& context, const ptx::Function& function, const RegisterUse& use,
                 const SourceMap& source);

  // The name of what each of these registers stands for.
  std::map<std::uint32_t, std::string> registers;
  // By instruction. The compiler folds some arithmetic on a variable that is never set into a constant, so
  // only its warning tells of it.
  std::multimap<std::uint32_t, std::string> folded;
};

// What is worked out once for a function, however often it is inlined.
struct FunctionFacts {
  FunctionFacts(const Context& context, const Reach& reach, const ptx::Function& function)
      : use(function),
        source(context.module, function, use, context.files),
        unset(context, function, use, source),
        recursive(reach.is_recursive(function)),
        // An index is not saved across a recursive call.
        rows(recursive ? RowGuards{} : find_row_guards(context.module, function, use, source)),
        overruns(find_local_overruns(context, function, source)) {}

  // Of an optimised build.
  FunctionFacts(const Context& context, const ptx::Function& function, bool is_recursive)
      : use(function), source(function, context.files), recursive(is_recursive) {}

  RegisterUse use;
  SourceMap source;
  UnsetVariables unset;
  bool recursive;
  RowGuards rows;
  LocalOverruns overruns;
};

// An argument or result of a call, in pieces, by offset. It takes no memory.
struct SlotPart {
  Value value;
  std::uint32_t size = 0;
};
using Slot = std::map<std::uint32_t, SlotPart>;

// One inlined copy of a function.
struct Instance {
  const ptx::Function* function = nullptr;
  const FunctionFacts* facts = nullptr;
  Origin caller;
  std::uint32_t position = 0;  // The instruction at hand.
  Label end = 0;
  Slot* result = nullptr;  // Where `ret` delivers.

  // By register. One that only ever holds a known address is that constant.
  std::vector<Value> registers;
  std::vector<Value> owned;
  std::optional<Value> carry;
  std::map<std::uint32_t, Label> labels;  // By instruction.
  // By register: the shared address in it, made generic earlier in this basic block of an optimised build.
  std::map<std::uint32_t, Value> generic_addresses;

  // By variable of the function.
  std::vector<Slot> slots;
  std::vector<std::uint32_t> stack_offsets;
  std::uint32_t stack_start = 0;

  // By scope and by variable of the source map.
  std::vector<std::uint32_t> frames;
  std::vector<std::uint32_t> variables;
  // The arrays that the user named within its part of the stack.
  std::vector<std::uint32_t> named_arrays;

  // A recursive function is inlined once, and calls to it from within jump back to `entry`.
  bool within_recursion = false;
  Label entry = 0;
  Value return_number;  // 0 for the outermost call, else 1 + an index into `returns`.
  std::vector<Label> returns;
  Slot returned;
};

class Lowering {
 public:
  Lowering(const Context& context, const ptx::Function& kernel, compiler::Build build);
  Program run();

 private:
  // The instruction at hand, checked against the instruction set, with its name and types worked out.
  struct Statement {
    Instruction head;
    const std::vector<ptx::Operand>& operands;
  };

  // lower.cpp
  Instance& here() { return instances_.back(); }
  const ptx::Function& as_assembled(const ptx::Function& function);
  void translate_body();
  void translate_instruction(const ptx::Instruction& instruction);
  void check_group_barrier();
  void dispatch(const ptx::Instruction& instruction);
  void record_assignments();
  Origin origin_here();
  std::uint32_t frame_of(std::uint32_t scope);
  std::uint32_t variable_of(std::uint32_t source_variable);
  [[noreturn]] void refuse(const Cause& problem) const;
  [[noreturn]] void refuse_instruction();
  void expect_operands(const Statement& statement, std::size_t count);

  // unset_variables.cpp
  void mark_unset_variables();
  void check_folded_uses();

  // translate_operands.cpp
  Value input(const ptx::Operand& operand, Type type);
  Value result(const ptx::Operand& operand, Type type);
  void assign(const ptx::Operand& operand, const Value& value, Type type);
  Value address_of_symbol(const ptx::Operand& operand);
  Value own(Type type) { return here().owned.emplace_back(builder_.allocate(type)); }

  // translate_compute.cpp
  void guard_division(const Statement& statement);
  void translate_compute(const Statement& statement);
  void translate_short_pairs(const Statement& statement);
  void translate_comparison(const Statement& statement);
  void translate_carry(const Statement& statement);
  void translate_move(const Statement& statement);
  void translate_packing(const Statement& statement);

  // translate_memory.cpp
  void place_shared_arrays();
  void place_stack_frame();
  std::uint32_t reserve_stack(std::uint64_t size);
  Value stack_address(std::uint32_t offset);
  Address named_address(Address address);
  bool is_frame_pointer(const ptx::Operand& operand);
  Value generic_from_shared(const Value& address);
  Value shared_from_generic(const Value& address);
  Value generic_base(const ptx::Operand& base, const Value& address);
  void forget_generic_addresses();
  void set_address(Instruction& access, const ptx::Operand& operand);
  void guard_rows();
  void emit_access(Instruction access);
  void move_on_stack(Action action, const Value& value, std::uint32_t size, std::uint32_t offset);
  void translate_access(const Statement& statement);
  void translate_atomic(const Statement& statement);
  void translate_space(const Statement& statement);

  // translate_sync.cpp
  void translate_sync(const Statement& statement);
  void translate_barrier(const Statement& statement);
  void translate_warp(const Statement& statement);

  // translate_calls.cpp
  void translate_control(const Statement& statement);
  void translate_call(const Call& call);
  void translate_external_call(const std::string& name, const std::vector<Slot>& arguments, Slot* results);
  void translate_parameter_access(const Statement& statement, const ptx::Operand& address);
  void inline_function(const ptx::Function& compiled, const std::vector<Slot>& arguments, Slot* results);
  void enter(const ptx::Function& function);
  void spill_addressed_parameters();
  void expose_narrowing(const std::vector<Slot>& arguments);
  [[nodiscard]] std::uint32_t recursion_bytes() const;
  void call_again(std::size_t depth, const std::vector<Slot>& arguments, Slot* results);
  Value read_parameter(std::uint32_t variable, std::uint32_t offset, std::uint32_t size);
  Value read_slot(const Slot& slot, std::uint32_t offset, std::uint32_t size);
  Slot register_slot(std::uint32_t variable);
  void copy_slot(const Slot& from, const Slot& to);
  std::string string_at(const Value& address);

  const Context& context_;
  bool is_optimised_;
  bool asks_for_grid_ = false;
  bool asks_for_reserved_shared_ = false;
  const ptx::Function& kernel_;
  Reach reach_;
  Builder builder_;
  Program program_;
  std::map<std::string, ptx::Function> assembled_;
  std::map<const ptx::Function*, FunctionFacts> facts_;
  std::deque<Instance> instances_;  // The kernel, then each call that is being inlined into it.

  std::map<std::string, std::uint32_t> shared_arrays_;  // Into program_.arrays, by symbol.
  std::uint32_t shared_array_count_ = 0;
  std::map<Address, const ptx::Variable*> located_;
  std::uint32_t stack_top_ = 0;
  Value recursion_shift_;  // Bytes by which recursion has moved the frames within it.
  Value calls_left_;       // Before recursion counts as too long.
  Value calls_far_;        // A gap that closes only after that, and too slowly.
};

// The kernel's first array is its whole stack. Its shared arrays follow, then the named parts of the stack.
constexpr Address stack_base = address_in(first_launch_region);

// Its type tells an address that is known while lowering from any other constant.
inline Value known_address(Address address) { return constant(address, Type::u64); }
inline bool is_known_address(const Value& value) { return value.is_constant() && value.type == Type::u64; }

}  // namespace warpwalk::lower
