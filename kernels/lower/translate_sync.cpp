// Barriers, fences and warp operations.
#include "kernels/lower/lowering.hpp"
#include "kernels/lower/modifiers.hpp"

namespace warpwalk::lower {

void Lowering::translate_sync(const Statement& statement) {
  const Instruction& head = statement.head;
  // A sleep may last no time at all, and the devices share out time by themselves.
  if (head.name == "nanosleep") return;
  if (head.name == "fence" || head.name == "membar") {
    const bool sequential = head.name == "membar" || head.has("sc");
    builder_.emit({.action = Action::fence,
                   .ordering = sequential ? Ordering::sequential : Ordering::acquire_release,
                   .scope = scope_of(head)});
  } else if (head.has("warp")) {
    expect_operands(statement, 1);
    builder_.emit(
        {.action = Action::warp_barrier, .name = "bar", .inputs = {input(statement.operands[0], Type::u32)}});
  } else {
    translate_barrier(statement);
  }
}

void Lowering::translate_barrier(const Statement& statement) {
  const char* const not_whole_block = "only the barrier of the whole block can be traced, not a numbered one";
  const bool counts = statement.head.has("red");
  if (statement.operands.size() != (counts ? 3 : 1)) refuse(not_whole_block);
  const Value number = input(statement.operands[counts ? 1 : 0], Type::u32);
  if (number.is_constant() && number.bits != 0) refuse(not_whole_block);
  if (!number.is_constant()) {
    const Label whole_block = builder_.new_label();
    builder_.branch(builder_.compute("setp.eq.u32", {number, constant(0)}), false, whole_block);
    builder_.fail(FaultKind::failed_assert, not_whole_block);
    builder_.bind(whole_block);
  }
  Instruction barrier{.action = Action::barrier, .type = statement.head.type, .scope = Scope::block};
  if (counts) {
    barrier.name = operation_word(statement.head);
    barrier.operation = operation_named(barrier.name);
    barrier.inputs = {input(statement.operands[2], Type::pred)};
    barrier.results = {result(statement.operands[0], barrier.type)};
  }
  builder_.emit(std::move(barrier));
}

void Lowering::translate_warp(const Statement& statement) {
  Instruction instruction = statement.head;
  const bool shuffles = instruction.name == "shfl";
  expect_operands(statement, shuffles ? 5 : 3);
  if (!instruction.has("sync") || ptx::is_floating(instruction.type)) refuse_instruction();
  instruction.action = shuffles ? Action::shuffle : Action::vote;
  instruction.operation = shuffles ? Operation::copy : operation_named(operation_word(instruction));
  for (std::size_t k = 1; k < statement.operands.size(); ++k) {
    instruction.inputs.push_back(input(statement.operands[k], instruction.type));
  }
  for (const ptx::Operand& operand : members_of(statement.operands[0])) {
    const bool is_truth = !instruction.results.empty() || instruction.type == Type::pred;
    instruction.results.push_back(result(operand, is_truth ? Type::pred : Type::b32));
  }
  builder_.emit(std::move(instruction));
}

}  // namespace warpwalk::lower
