// Arithmetic and moves. What has several results or hidden state becomes simpler instructions.
#include <fmt/format.h>

#include <span>

#include "kernels/compiler/lower/instruction_set.hpp"
#include "kernels/compiler/lower/lowering.hpp"

namespace warpwalk::lower {
namespace {

// "and", "or" or "xor" where a comparison is joined with a predicate, which this takes out of the
// instruction.
std::string take_junction(Instruction& comparison) {
  for (const char* junction : {"and", "or", "xor"}) {
    if (std::erase(comparison.modifiers, junction) > 0) return junction;
  }
  return "";
}

Type operand_type(const Instruction& instruction, std::size_t operand) {
  if (instruction.name == "selp" && operand == 3) return Type::pred;
  return instruction.name == "slct" && operand < 3 ? instruction.type : instruction.source_type;
}

Value half_of(Builder& builder, const Value& pair, std::uint32_t first) {
  const Value half = builder.temporary(Type::b16);
  builder.copy(half, builder.extract(pair, first), Type::u16);
  return half;
}

// The compiler spells a 128-bit division out. It finds the divisor's highest word that is not zero, tests
// that word here, shifts all by its leading zeros, and takes its reciprocal.
bool tests_wide_divisor(const std::vector<ptx::Instruction>& code, std::uint32_t at) {
  constexpr std::size_t reciprocal_within = 40;
  if (code[at].name != "setp" || code[at].operands.size() != 3) return false;
  const auto rest = std::span(code).subspan(at, std::min(reciprocal_within, code.size() - at));
  const auto zeros = std::ranges::find(rest, "clz", &ptx::Instruction::name);
  return zeros != rest.end() && zeros->operands.size() == 2 &&
         zeros->operands[1].index == code[at].operands[1].index &&
         std::ranges::count(rest.begin(), zeros, "setp", &ptx::Instruction::name) == 1 &&
         std::ranges::count(rest, "shf", &ptx::Instruction::name) > 4 &&
         std::ranges::count(rest, "rcp", &ptx::Instruction::name) > 0;
}

}  // namespace

// PTX has an instruction for integer division only up to 64 bits, and for a divisor that may vary.
void Lowering::guard_division(const Statement& statement) {
  const Instance& instance = here();
  const auto check_zero = [&](const Value& divisor, Type type) {
    if (divisor.is_constant() && divisor.bits != 0) return;
    const Value is_zero = builder_.compute(fmt::format("setp.eq.{}", name_of(type)), {divisor, constant(0)});
    builder_.emit({.action = Action::check, .inputs = {is_zero}, .fault = FaultKind::division_by_zero});
  };
  const Instruction& head = statement.head;
  if ((head.name == "div" || head.name == "rem") && !ptx::is_floating(head.type))
    check_zero(input(statement.operands[2], head.type), head.type);
  if (tests_wide_divisor(instance.function->instructions, instance.position))
    check_zero(input(statement.operands[1], Type::u32), Type::u32);

  // Division by a constant zero leaves only a warning, and a register that nothing writes.
  const auto is_folded = [&](const ptx::Operand& operand) {
    return operand.kind == OperandKind::reg && instance.facts->use.writers[operand.index].empty();
  };
  if (context_.zero_divisors.empty() || std::ranges::none_of(statement.operands, is_folded)) return;
  const std::vector<ptx::Instruction>& code = instance.function->instructions;
  for (std::uint32_t at = instance.position + 1; at-- > 0 && code[at].name != "bra";) {
    if (!instance.facts->source.holds_line_of(at, context_.zero_divisors)) continue;
    check_zero(constant(0), Type::u32);
    return;
  }
}

void Lowering::translate_compute(const Statement& statement) {
  Instruction instruction = statement.head;
  const std::vector<ptx::Operand>& operands = statement.operands;
  if (instruction.name == "setp") {
    translate_comparison(statement);
    return;
  }
  if (instruction.name == "set" && !take_junction(instruction).empty()) refuse_instruction();
  const bool packs_two_halves = instruction.name == "cvt" && instruction.type == Type::f16x2;
  expect_operands(statement, 1 + find_opcode(instruction.name)->inputs + (packs_two_halves ? 1 : 0));

  if (instruction.has("u16x2") || instruction.has("s16x2")) {
    translate_short_pairs(statement);
    return;
  }
  const bool offsets = instruction.name == "add" && operands[2].kind == OperandKind::integer;
  if (offsets && operands[1].kind == OperandKind::reg &&
      is_known_address(here().registers[operands[1].index])) {
    const Address sum = here().registers[operands[1].index].bits + operands[2].bits;
    assign(operands[0], known_address(is_frame_pointer(operands[1]) ? named_address(sum) : sum),
           instruction.type);
    return;
  }
  for (std::size_t k = 1; k < operands.size(); ++k) {
    instruction.inputs.push_back(input(operands[k], operand_type(instruction, k)));
  }
  instruction.results = {result(operands[0], instruction.type)};
  const Value target = instruction.results[0];
  const bool rectifies = instruction.type == Type::s32 && std::erase(instruction.modifiers, "relu") > 0;
  builder_.emit(std::move(instruction));
  if (rectifies) builder_.compute(target, "max.s32", {target, constant(0)});
}

// What __vadd2 and its like become from sm_90 on.
void Lowering::translate_short_pairs(const Statement& statement) {
  const Instruction& head = statement.head;
  const Value left = input(statement.operands[1], Type::b32);
  const Value right = input(statement.operands[2], Type::b32);
  Value both = constant(0);
  for (const std::uint32_t first : {0U, 2U}) {
    Value half = builder_.compute(head.name + (head.has("s16x2") ? ".s16" : ".u16"),
                                  {half_of(builder_, left, first), half_of(builder_, right, first)});
    if (head.has("relu")) half = builder_.compute("max.s16", {half, constant(0)});
    both = builder_.insert(both, half, first, 2);
  }
  builder_.copy(result(statement.operands[0], Type::b32), both, Type::u32);
}

void Lowering::translate_comparison(const Statement& statement) {
  Instruction comparison = statement.head;
  const std::string junction = take_junction(comparison);
  expect_operands(statement, junction.empty() ? 3 : 4);
  const std::vector<ptx::Operand> results = members_of(statement.operands[0]);
  const Value left = input(statement.operands[1], comparison.type);
  const Value right = input(statement.operands[2], comparison.type);
  const auto compare = [&](const Value& outcome, std::vector<Value> inputs) {
    return builder_.compute(outcome, ptx::mnemonic_of("setp", comparison.modifiers), std::move(inputs));
  };
  if (results.size() == 1 && junction.empty()) {
    compare(result(results[0], Type::pred), {left, right});
    return;
  }

  std::vector<Value> outcomes;
  if (comparison.type == Type::f16x2) {
    comparison.modifiers.back() = "f16";
    for (const std::uint32_t first : {0U, 2U}) {
      const std::vector halves{half_of(builder_, left, first), half_of(builder_, right, first)};
      outcomes.push_back(compare(builder_.temporary(Type::pred), halves));
    }
  } else {
    outcomes.push_back(compare(builder_.temporary(Type::pred), {left, right}));
    outcomes.push_back(builder_.compute("not.pred", {outcomes[0]}));
  }
  if (results.size() > outcomes.size()) refuse_instruction();
  if (!junction.empty()) {
    const Value other = input(statement.operands[3], Type::pred);
    for (const Value& outcome : outcomes) builder_.compute(outcome, junction + ".pred", {outcome, other});
  }
  for (std::size_t k = 0; k < results.size(); ++k) {
    builder_.copy(result(results[k], Type::pred), outcomes[k], Type::pred);
  }
}

// The carry lives in a register of its own, since a probe between two instructions could change the
// hardware's. As in the hardware, a - b is a + ~b + 1, so a subtraction that borrows clears the carry. The
// PTX manual says the opposite, but NVIDIA's own 128-bit division follows subc with addc.
void Lowering::translate_carry(const Statement& statement) {
  const Instruction& head = statement.head;
  const bool multiplies = head.name.starts_with("mad");
  const bool subtracts = head.name.starts_with("sub");
  expect_operands(statement, multiplies ? 4 : 3);
  if (size_of(head.type) < 4 || ptx::is_floating(head.type)) refuse_instruction();
  const std::string type(name_of(ptx::unsigned_type(size_of(head.type))));
  // One for the whole kernel: a chain may run through helpers that an optimised build inlines.
  std::optional<Value>& kept = instances_.front().carry;
  if (!kept) kept = builder_.allocate(Type::pred);
  const Value carry = *kept;

  Value left = input(statement.operands[1], head.type);
  if (multiplies) {
    left = builder_.compute(fmt::format("mul.{}.{}", head.has("hi") ? "hi" : "lo", name_of(head.type)),
                            {left, input(statement.operands[2], head.type)});
  }
  Value right = input(statement.operands.back(), head.type);
  if (subtracts) right = builder_.compute(fmt::format("not.b{}", 8 * size_of(head.type)), {right});
  Value total = builder_.compute("add." + type, {left, right});
  Value carry_out = builder_.compute("setp.lt." + type, {total, left});
  if (const bool takes_carry = head.name.ends_with('c'); takes_carry || subtracts) {
    const Value partial = total;
    const Value carry_in =
        takes_carry ? builder_.compute("selp." + type, {constant(1), constant(0), carry}) : constant(1);
    total = builder_.compute("add." + type, {partial, carry_in});
    carry_out =
        builder_.compute("or.pred", {carry_out, builder_.compute("setp.lt." + type, {total, partial})});
  }
  if (head.has("cc")) builder_.copy(carry, carry_out, Type::pred);
  builder_.copy(result(statement.operands[0], head.type), total, head.type);
}

void Lowering::translate_move(const Statement& statement) {
  const Type type = statement.head.type;
  const std::vector<ptx::Operand>& operands = statement.operands;
  if (statement.head.name == "activemask") {
    expect_operands(statement, 1);
    Instruction read{.action = Action::special, .name = "activemask", .results = {result(operands[0], type)}};
    // From shims/hip.cuh. convergence_points() says what the devices make of it.
    if (here().function->name == "__hip_active_lanes") read.modifiers = {"converged"};
    builder_.emit(std::move(read));
    return;
  }
  expect_operands(statement, 2);
  if (operands[0].kind == OperandKind::group || operands[1].kind == OperandKind::group) {
    translate_packing(statement);
    return;
  }
  assign(operands[0], input(operands[1], type), type);
}

void Lowering::translate_packing(const Statement& statement) {
  const Type type = statement.head.type;
  const bool unpacks = statement.operands[0].kind == OperandKind::group;
  const std::vector<ptx::Operand>& parts = statement.operands[unpacks ? 0 : 1].items;
  if (parts.empty() || size_of(type) % parts.size() != 0) refuse_instruction();
  const auto size = static_cast<std::uint32_t>(size_of(type) / parts.size());
  const Type part_type = ptx::unsigned_type(size);
  Value whole = unpacks ? input(statement.operands[1], type) : constant(0);
  for (std::uint32_t k = 0; k < parts.size(); ++k) {
    if (!unpacks) {
      whole = builder_.insert(whole, input(parts[k], part_type), k * size, size);
    } else if (parts[k].kind != OperandKind::absent) {
      builder_.copy(result(parts[k], part_type), builder_.extract(whole, k * size), part_type);
    }
  }
  if (!unpacks) builder_.copy(result(statement.operands[0], type), whole, type);
}

}  // namespace warpwalk::lower
