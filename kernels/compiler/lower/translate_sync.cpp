// Barriers, fences and warp operations.
#include "kernels/compiler/lower/lowering.hpp"
#include "kernels/compiler/lower/modifiers.hpp"
#include "messages/ptx.hpp"

namespace warpwalk::lower {
namespace {

// shims/opencl.cuh has a function for each barrier or fence whose flags leave some memory out.
Fences fences_in(const ptx::Function& function) {
  const std::string& name = function.name;
  if (name.starts_with("__opencl_local_")) return Fences::shared;
  if (name.starts_with("__opencl_global_")) return Fences::global;
  return name == "__opencl_bare_barrier" ? Fences::none : Fences::all;
}

Ordering fence_ordering(const Instruction& fence) {
  if (fence.name == "membar" || fence.has("sc")) return Ordering::sequential;
  if (fence.has("acquire")) return Ordering::acquire;
  return fence.has("release") ? Ordering::release : Ordering::acquire_release;
}

}  // namespace

void Lowering::translate_sync(const Statement& statement) {
  const Instruction& head = statement.head;
  // A sleep may last no time at all, and the devices share out time by themselves.
  if (head.name == "nanosleep") return;
  if (head.name == "fence" || head.name == "membar") {
    Instruction fence{.action = Action::fence, .ordering = fence_ordering(head), .scope = scope_of(head)};
    fence.fences = fences_in(*here().function);
    builder_.emit(std::move(fence));
  } else if (head.has("warp")) {
    expect_operands(statement, 1);
    builder_.emit(
        {.action = Action::warp_barrier, .name = "bar", .inputs = {input(statement.operands[0], Type::u32)}});
  } else {
    translate_barrier(statement);
  }
}

void Lowering::translate_barrier(const Statement& statement) {
  const bool counts = statement.head.has("red");
  if (statement.operands.size() != (counts ? 3 : 1)) refuse(msg::numbered_barrier());
  const Value number = input(statement.operands[counts ? 1 : 0], Type::u32);
  if (number.is_constant() && number.bits != 0) refuse(msg::numbered_barrier());
  if (!number.is_constant()) {
    const Label whole_block = builder_.new_label();
    builder_.branch(builder_.compute("setp.eq.u32", {number, constant(0)}), false, whole_block);
    builder_.fail(FaultKind::failed_assert, msg::numbered_barrier().text());
    builder_.bind(whole_block);
  }
  Instruction barrier{.action = Action::barrier, .type = statement.head.type, .scope = Scope::block};
  barrier.fences = fences_in(*here().function);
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
