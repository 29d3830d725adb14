// Collects a program's instructions, and hands out its registers and labels.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "kernels/compiler/lower/loop_bounds.hpp"

namespace warpwalk::lower {

using Label = std::uint32_t;

// Fills in `name`, `modifiers`, `type`, `source_type` and `operation`.
Instruction named_instruction(std::string name, std::vector<std::string> modifiers);
Instruction computation(const Value& result, std::string_view mnemonic, std::vector<Value> inputs);

class Builder {
 public:
  // Given to every instruction that is emitted.
  Origin origin;
  bool is_added = false;

  // A released register may be handed out again.
  Value allocate(Type type);
  void release(const Value& value) { free_registers_[value.type].push_back(value.reg); }

  // Lives until the next release_temporaries().
  Value temporary(Type type) { return temporaries_.emplace_back(allocate(type)); }
  void release_temporaries();

  void emit(Instruction instruction);

  // compute("add.u64", {a, b}), into a temporary or into `result`.
  Value compute(std::string_view mnemonic, std::vector<Value> inputs);
  Value compute(const Value& result, std::string_view mnemonic, std::vector<Value> inputs);

  // Copies `source`, read as `type`, cutting or extending it to the width of `result`.
  void copy(const Value& result, const Value& source, Type type);
  // The bytes of `whole` from byte `first` up, in the low end of the result.
  Value extract(const Value& whole, std::uint32_t first);
  // `low` with the `size` low bytes of `part` put at byte `first`, as 64 bits. Those bytes of `low` must be
  // 0.
  Value insert(const Value& low, const Value& part, std::uint32_t first, std::uint32_t size);

  Label new_label();
  void bind(Label label) { labels_.at(label) = static_cast<std::uint32_t>(instructions_.size()); }
  void jump(Label label) { emit({.action = Action::jump, .index = label}); }
  void branch(const Value& condition, bool negated, Label label);
  void fail(FaultKind kind, std::string text);

  // The loops between the labels `bound.first` and `bound.last` end once its gap is 0.
  void add_bound(const Bound& bound) { bounds_.push_back(bound); }

  [[nodiscard]] std::size_t size() const { return instructions_.size(); }

  // Moves the code into `program`, with labels resolved and with one backward jump to each loop.
  void finish(Program& program);

 private:
  void route_loops_through_latches();
  void renumber_registers(Program& program);

  std::vector<Instruction> instructions_;
  std::vector<std::uint32_t> labels_;
  std::vector<Type> registers_;
  std::map<Type, std::vector<std::uint32_t>> free_registers_;
  std::vector<Value> temporaries_;
  std::vector<Bound> bounds_;
};

}  // namespace warpwalk::lower
