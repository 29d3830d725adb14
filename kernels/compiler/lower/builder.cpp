#include "kernels/compiler/lower/builder.hpp"

#include <fmt/format.h>

#include <utility>

#include "kernels/base/error.hpp"
#include "kernels/compiler/lower/instruction_set.hpp"
#include "kernels/compiler/ptx/declaration.hpp"

namespace warpwalk::lower {
namespace {

Type register_class(Type type) {
  return type == Type::pred ? type : ptx::bits_type(std::max(size_of(type), 2U));
}

}  // namespace

Instruction named_instruction(std::string name, std::vector<std::string> modifiers) {
  Instruction instruction{.name = std::move(name), .modifiers = std::move(modifiers)};
  bool is_first = true;
  for (const std::string& modifier : instruction.modifiers) {
    const std::optional<Type> type = ptx::type_named(modifier);
    if (!type) continue;
    if (std::exchange(is_first, false)) instruction.type = *type;
    instruction.source_type = *type;
  }
  if (const Opcode* opcode = find_opcode(instruction.name)) instruction.operation = opcode->operation;
  return instruction;
}

Instruction computation(const Value& result, std::string_view mnemonic, std::vector<Value> inputs) {
  const std::vector<std::string> parts = ptx::split_at_dots(mnemonic);
  Instruction instruction = named_instruction(parts.front(), {parts.begin() + 1, parts.end()});
  instruction.results = {result};
  instruction.inputs = std::move(inputs);
  return instruction;
}

Value Builder::allocate(Type type) {
  type = register_class(type);
  std::vector<std::uint32_t>& free = free_registers_[type];
  if (free.empty()) {
    free.push_back(static_cast<std::uint32_t>(registers_.size()));
    registers_.push_back(type);
  }
  const Value value{free.back(), 0, type};
  free.pop_back();
  return value;
}

void Builder::release_temporaries() {
  for (const Value& value : temporaries_) release(value);
  temporaries_.clear();
}

void Builder::emit(Instruction instruction) {
  instruction.origin = origin;
  instruction.is_added = is_added;
  instructions_.push_back(std::move(instruction));
}

Value Builder::compute(std::string_view mnemonic, std::vector<Value> inputs) {
  const Type type = mnemonic.starts_with("setp") ? Type::pred : computation({}, mnemonic, {}).type;
  return compute(temporary(type), mnemonic, std::move(inputs));
}

Value Builder::compute(const Value& result, std::string_view mnemonic, std::vector<Value> inputs) {
  emit(computation(result, mnemonic, std::move(inputs)));
  return result;
}

void Builder::copy(const Value& result, const Value& source, Type type) {
  const std::uint32_t size = size_of(type);
  const std::uint32_t width = size_of(result.type);
  const std::string move = fmt::format("mov.{}", name_of(result.type));
  if (source.is_constant()) {
    const Bits bits =
        is_signed(type) ? static_cast<Bits>(sign_extend(source.bits, size)) : truncate(source.bits, size);
    compute(result, move, {constant(truncate(bits, width))});
  } else if (source.type == result.type && size >= width) {
    compute(result, move, {source});
  } else {
    const char sign = is_signed(type) ? 's' : 'u';
    compute(result,
            fmt::format("cvt.{0}{1}.{0}{2}", sign, 8 * width, 8 * std::min(size, size_of(source.type))),
            {source});
  }
}

Value Builder::extract(const Value& whole, std::uint32_t first) {
  if (first == 0) return whole;
  if (whole.is_constant()) return constant(whole.bits >> (8 * first));
  const Value shifted =
      compute(fmt::format("shr.{}", name_of(whole.type)), {whole, constant(Bits{8} * first)});
  instructions_.back().operation = Operation::copy;
  return shifted;
}

Value Builder::insert(const Value& low, const Value& part, std::uint32_t first, std::uint32_t size) {
  const Value wide = temporary(Type::b64);
  copy(wide, part, ptx::unsigned_type(size));
  if (first == 0 && low.is_constant() && low.bits == 0) return wide;
  compute(wide, "shl.b64", {wide, constant(Bits{8} * first)});
  instructions_.back().operation = Operation::copy;
  compute(wide, "or.b64", {wide, low});
  instructions_.back().operation = Operation::copy;
  return wide;
}

Label Builder::new_label() {
  labels_.push_back(no_index);
  return static_cast<Label>(labels_.size() - 1);
}

void Builder::branch(const Value& condition, bool negated, Label label) {
  emit({.action = Action::branch,
        .type = Type::pred,
        .inputs = {condition},
        .index = label,
        .negated = negated});
}

void Builder::fail(FaultKind kind, std::string text) {
  emit({.action = Action::fail, .name = std::move(text), .fault = kind});
}

// Lanes that `continue` then wait at the end of the iteration for the others, and each iteration is counted
// once.
void Builder::route_loops_through_latches() {
  const auto count = static_cast<std::uint32_t>(instructions_.size());
  std::vector<std::uint32_t> last_way_back(count, no_index);
  for (std::uint32_t k = 0; k < count; ++k) {
    Instruction& instruction = instructions_[k];
    if (!transfers(instruction)) continue;
    instruction.index = labels_.at(instruction.index);
    require(instruction.index < count, "a jump leads nowhere");
    if (instruction.index <= k) last_way_back[instruction.index] = k;
  }

  // Targets stay old indices until every instruction has its new one. Latch k is written as `count + k`.
  std::vector<Instruction> routed;
  std::vector<std::uint32_t> moved_to(std::size_t{2} * count);
  for (std::uint32_t k = 0; k < count; ++k) {
    Instruction instruction = instructions_[k];
    const std::uint32_t target = instruction.index;
    const bool goes_back = transfers(instruction) && target <= k;
    const bool closes_loop = goes_back && last_way_back[target] == k;
    moved_to[k] = static_cast<std::uint32_t>(routed.size());
    if (goes_back) instruction.index = count + target;
    const bool falls_through = instruction.action == Action::jump && (closes_loop || target == k + 1);
    if (!falls_through) routed.push_back(instruction);
    if (!closes_loop) continue;
    if (!falls_through)
      routed.push_back({.action = Action::jump, .index = k + 1, .origin = instruction.origin});
    moved_to[count + target] = static_cast<std::uint32_t>(routed.size());
    routed.push_back({.action = Action::loop, .index = target, .origin = instructions_[target].origin});
  }
  for (Instruction& instruction : routed) {
    if (transfers(instruction)) instruction.index = moved_to[instruction.index];
  }
  for (Bound& bound : bounds_) {
    bound.first = moved_to[labels_.at(bound.first)];
    bound.last = moved_to[labels_.at(bound.last)];
  }
  instructions_ = std::move(routed);
}

void Builder::renumber_registers(Program& program) {
  std::vector<std::uint32_t> numbers(registers_.size(), no_index);
  const auto renumber = [&](Value& value) {
    if (value.is_constant()) return;
    if (numbers[value.reg] == no_index) {
      numbers[value.reg] = static_cast<std::uint32_t>(program.registers.size());
      program.registers.push_back(value.type);
    }
    value.reg = numbers[value.reg];
  };
  for (Instruction& instruction : instructions_) {
    std::ranges::for_each(instruction.results, renumber);
    std::ranges::for_each(instruction.inputs, renumber);
    renumber(instruction.address);
  }
  for (Bound& bound : bounds_) renumber(bound.gap);
}

void Builder::finish(Program& program) {
  route_loops_through_latches();
  renumber_registers(program);
  program.instructions = std::move(instructions_);
  watch_loop_bounds(program, std::move(bounds_));
}

}  // namespace warpwalk::lower
