// Shared memory, the stack, and accesses. Every access becomes one to a generic, virtual address.

#include "kernels/compiler/lower/lowering.hpp"
#include "kernels/compiler/lower/modifiers.hpp"
#include "messages/ptx.hpp"

namespace warpwalk::lower {
namespace {

constexpr std::uint64_t max_stack_bytes = std::uint64_t{496} << 10;
constexpr std::uint64_t widest_access = 16;

// An address within shared memory has to fit 32 bits, so its regions are smaller.
constexpr Bits shared_region_bits = 20;
constexpr Bits shared_region_mask = (Bits{1} << shared_region_bits) - 1;
constexpr Bits shared_region_middle = Bits{1} << (shared_region_bits - 1);
constexpr Bits region_mask = (Bits{1} << region_bits) - 1;

bool is_shared(const Instruction& instruction) {
  return instruction.has("shared") || instruction.has("shared::cta");
}

void set_ordering(Instruction& access, Ordering otherwise) {
  access.ordering = otherwise;
  if (access.has("volatile")) access.ordering = Ordering::is_volatile;
  if (access.has("relaxed")) access.ordering = Ordering::relaxed;
  if (access.has("acquire")) access.ordering = Ordering::acquire;
  if (access.has("release")) access.ordering = Ordering::release;
  if (access.has("acq_rel")) access.ordering = Ordering::acquire_release;
  access.scope = scope_of(access);
}

}  // namespace

void Lowering::place_shared_arrays() {
  std::uint64_t used = 0;
  std::uint32_t dynamic = no_index;
  std::vector<const ptx::Variable*> variables = reach_.variables();
  if (is_optimised_) std::ranges::sort(variables, {}, &ptx::Variable::number);  // As ptxas lays them out.
  for (const ptx::Variable* variable : variables) {
    if (variable->space != ptx::StateSpace::shared) continue;
    // Every extern array is the same memory.
    if (variable->external && dynamic != no_index) {
      shared_arrays_[variable->name] = dynamic;
      continue;
    }
    const auto index = static_cast<std::uint32_t>(program_.arrays.size());
    shared_arrays_[variable->name] = index;
    if (variable->external) dynamic = index;
    used = variable->external ? used : round_up(used, variable->alignment);
    program_.arrays.push_back({array_of(context_.module, *variable, context_.files),
                               static_cast<std::uint32_t>(used), variable->external, variable->name});
    used = std::min<std::uint64_t>(used + variable->size, no_index - widest_access);
  }
  shared_array_count_ = static_cast<std::uint32_t>(program_.arrays.size() - 1);
  if (shared_array_count_ >= launch_region_count) refuse(msg::too_many_shared_arrays());
  program_.static_shared_bytes = static_cast<std::uint32_t>(round_up(used, widest_access));
  if (dynamic != no_index) program_.arrays[dynamic].placement = program_.static_shared_bytes;
}

std::uint32_t Lowering::reserve_stack(std::uint64_t size) {
  const std::uint32_t offset = stack_top_;
  if (offset + size > max_stack_bytes) refuse(msg::stack_too_large(offset + size, max_stack_bytes));
  stack_top_ = static_cast<std::uint32_t>(round_up(offset + size, widest_access));
  program_.stack_bytes = std::max(program_.stack_bytes, stack_top_);
  return offset;
}

void Lowering::place_stack_frame() {
  Instance& instance = here();
  const std::vector<ptx::Variable>& variables = instance.function->variables;
  instance.stack_start = stack_top_;
  for (std::size_t k = 0; k < variables.size(); ++k) {
    const bool needs_memory =
        variables[k].space == ptx::StateSpace::local || instance.facts->use.address_taken[k];
    instance.stack_offsets.push_back(needs_memory ? reserve_stack(variables[k].size) : no_index);
  }
  if (instance.within_recursion) return;
  const std::vector<SourceVariable>& named = instance.facts->source.variables;
  for (std::uint32_t k = 0; k < named.size() && program_.arrays.size() < launch_region_count; ++k) {
    const SourceVariable& variable = named[k];
    if (!variable.array || variable.offset + variable.array->size > variables[variable.home].size) continue;
    PlacedArray placed{*variable.array,
                       instance.stack_offsets[variable.home] + static_cast<std::uint32_t>(variable.offset)};
    placed.array.name = variable.name;
    placed.array.space = Space::local;
    if (variable.scalar) placed.array.variable = variable_of(k);
    instance.named_arrays.push_back(static_cast<std::uint32_t>(program_.arrays.size()));
    program_.arrays.push_back(std::move(placed));
  }
}

Value Lowering::stack_address(std::uint32_t offset) {
  const Value fixed = known_address(stack_base + offset);
  return here().within_recursion ? builder_.compute("add.u64", {recursion_shift_, fixed}) : fixed;
}

// The compiler reaches every local as an offset from %SP or %SPL.
bool Lowering::is_frame_pointer(const ptx::Operand& operand) {
  const Instance& instance = here();
  if (operand.kind != OperandKind::reg || !is_known_address(instance.registers[operand.index])) return false;
  return operand.index == instance.function->find_register("%SP") ||
         operand.index == instance.function->find_register("%SPL");
}

Address Lowering::named_address(Address address) {
  const Instance& instance = here();
  Bits within = address - stack_base;  // A byte of the array that is meant.
  if (const auto overrun = instance.facts->overruns.find(instance.position);
      overrun != instance.facts->overruns.end()) {
    const SourceVariable& variable = instance.facts->source.variables[overrun->second];
    within = instance.stack_offsets[variable.home] + variable.offset;
  }
  for (const std::uint32_t index : instance.named_arrays) {
    const PlacedArray& placed = program_.arrays[index];
    const Bits offset = address - stack_base - placed.placement;
    if (within - placed.placement < placed.array.size)
      return address_in(first_launch_region + index, static_cast<std::int64_t>(offset));
  }
  return address;
}

Value Lowering::generic_from_shared(const Value& address) {
  const Bits base = stack_base - shared_region_middle;
  if (address.is_constant()) {
    return known_address((address.bits >> shared_region_bits << region_bits) +
                         (address.bits & shared_region_mask) + base);
  }
  const Value wide = builder_.temporary(Type::b64);
  builder_.copy(wide, address, Type::u32);
  const Value region = builder_.compute("shr.u64", {wide, constant(shared_region_bits)});
  builder_.compute(wide, "and.b64", {wide, constant(shared_region_mask)});
  builder_.compute(wide, "mad.lo.u64", {region, constant(region_mask + 1), wide});
  return builder_.compute("add.u64", {wide, constant(base)});
}

Value Lowering::shared_from_generic(const Value& address) {
  const Bits base = shared_region_middle - region_middle - (Bits{first_launch_region} << shared_region_bits);
  if (address.is_constant()) {
    return known_address((address.bits >> region_bits << shared_region_bits) + (address.bits & region_mask) +
                         base);
  }
  const Value region = builder_.compute("shr.u64", {address, constant(region_bits)});
  const Value within = builder_.compute("and.b64", {address, constant(region_mask)});
  builder_.compute(within, "mad.lo.u64", {region, constant(shared_region_mask + 1), within});
  return builder_.compute("add.u64", {within, constant(base)});
}

// An unrolled loop has many accesses from one register.
Value Lowering::generic_base(const ptx::Operand& base, const Value& address) {
  if (!is_optimised_ || address.is_constant() || base.kind != OperandKind::reg)
    return generic_from_shared(address);
  const auto [entry, is_new] = here().generic_addresses.try_emplace(base.index);
  if (!is_new) return entry->second;
  entry->second = builder_.allocate(Type::b64);
  builder_.is_added = true;
  builder_.copy(entry->second, generic_from_shared(address), Type::u64);
  builder_.is_added = false;
  return entry->second;
}

void Lowering::forget_generic_addresses() {
  for (const auto& [reg, generic] : std::exchange(here().generic_addresses, {})) builder_.release(generic);
}

void Lowering::set_address(Instruction& access, const ptx::Operand& operand) {
  if (operand.kind != OperandKind::address) refuse_instruction();
  const ptx::Operand& base = operand.items[0];
  if (is_frame_pointer(base)) {
    access.address = constant(named_address(here().registers[base.index].bits + operand.bits));
    return;
  }
  access.address = input(base, Type::u64);
  access.offset = operand.bits;
  if (is_shared(access) || shared_arrays_.contains(base.name))
    access.address = generic_base(base, access.address);
  if (!access.address.is_constant() && access.address.type != Type::b64) refuse_instruction();
}

// The inputs are the index, the row's length and the access's address, less `offset`. The name is the fault's
// text. The modifiers are the subscript's `roots`, and `index` is its `alike`.
void Lowering::guard_rows() {
  const Instance& instance = here();
  const Origin access = builder_.origin;
  for (auto [entry, end] = instance.facts->rows.equal_range(instance.position); entry != end; ++entry) {
    const RowGuard& guard = entry->second;
    const RowSubscript& subscript = guard.subscript;
    builder_.origin = {instance.facts->source.place_of[subscript.at].value_or(access.place), false,
                       access.frame};
    Value index = subscript.reg == no_index ? constant(subscript.addend) : instance.registers[subscript.reg];
    if (subscript.reg != no_index && subscript.addend != 0)
      index = builder_.compute("add.u64", {index, constant(subscript.addend)});
    const Value address = instance.registers[guard.address];
    if (size_of(address.type) != sizeof(Address)) continue;
    builder_.emit({.action = Action::check,
                   .name = subscript.row + '[' + std::to_string(subscript.length) + ']',
                   .modifiers = {subscript.roots.begin(), subscript.roots.end()},
                   .type = ptx::unsigned_type(size_of(index.type)),
                   .inputs = {index, constant(subscript.length), address},
                   .index = subscript.alike,
                   .fault = FaultKind::row_overrun,
                   .offset = guard.offset});
  }
  builder_.origin = access;
}

void Lowering::emit_access(Instruction access) {
  const Bits offset = access.address.bits + access.offset - stack_base;
  access.direct = access.address.is_constant() && access.action != Action::atomic && offset < stack_top_ &&
                  offset % access.access_size() == 0;
  if (access.direct) {
    access.address = constant(stack_base);
    access.offset = offset;
    access.ordering = Ordering::plain;
  }
  builder_.emit(std::move(access));
}

void Lowering::move_on_stack(Action action, const Value& value, std::uint32_t size, std::uint32_t offset) {
  Instruction access{.action = action, .type = ptx::unsigned_type(size), .address = stack_address(offset)};
  (action == Action::load ? access.results : access.inputs) = {value};
  emit_access(std::move(access));
}

void Lowering::translate_access(const Statement& statement) {
  expect_operands(statement, 2);
  Instruction access = statement.head;
  const bool loads = access.name == "ld";
  const ptx::Operand& address = statement.operands[loads ? 1 : 0];
  const std::vector<ptx::Operand> parts = members_of(statement.operands[loads ? 0 : 1]);
  const std::size_t count = access.has("v4") ? 4 : access.has("v2") ? 2 : 1;
  if (address.kind != OperandKind::address || parts.size() != count || access.type == Type::pred)
    refuse_instruction();
  if (access.has("param") && address.items[0].kind == OperandKind::variable) {
    translate_parameter_access(statement, address);
    return;
  }
  if (count * size_of(access.type) > widest_access) refuse_instruction();
  access.action = loads ? Action::load : Action::store;
  set_ordering(access, Ordering::plain);
  set_address(access, address);
  for (const ptx::Operand& part : parts) {
    if (loads) {
      access.results.push_back(result(part, access.type));
    } else {
      access.inputs.push_back(input(part, access.type));
    }
  }
  emit_access(std::move(access));
}

void Lowering::translate_atomic(const Statement& statement) {
  Instruction atomic = statement.head;
  const std::size_t address = atomic.name == "atom" ? 1 : 0;
  atomic.action = Action::atomic;
  atomic.name = operation_word(atomic);
  atomic.operation = operation_named(atomic.name);
  // Halves have a minimum and a maximum only as vectors, which cannot be split.
  if (atomic.name.empty() || (ptx::is_floating(atomic.type) && atomic.name != "add")) refuse_instruction();
  expect_operands(statement, address + (atomic.operation == Operation::compare_exchange ? 3 : 2));
  // Only the library's function for ints says that this sum is signed.
  if (atomic.name == "add" && atomic.type == Type::u32 && here().function->name.starts_with("__iAtomicAdd"))
    atomic.type = Type::s32;
  set_ordering(atomic, Ordering::relaxed);
  set_address(atomic, statement.operands[address]);

  // A vector atomic is atomic only part by part.
  const std::vector<ptx::Operand> parts = members_of(statement.operands[address + 1]);
  const std::vector<ptx::Operand> results =
      address == 1 ? members_of(statement.operands[0]) : std::vector<ptx::Operand>(parts.size());
  if (results.size() != parts.size()) refuse_instruction();
  for (std::size_t k = 0; k < parts.size(); ++k, atomic.offset += size_of(atomic.type)) {
    atomic.inputs = {input(parts[k], atomic.type)};
    if (atomic.operation == Operation::compare_exchange) {
      atomic.inputs.push_back(input(statement.operands.back(), atomic.type));
    }
    atomic.results = {result(results[k], atomic.type)};
    emit_access(atomic);
  }
}

void Lowering::translate_space(const Statement& statement) {
  expect_operands(statement, 2);
  const Instruction& head = statement.head;
  const ptx::Operand& source = statement.operands[1];
  if (head.name == "cvta") {
    // %SP must stay the start of the frame, not become the first array in it.
    Value address = is_frame_pointer(source) ? here().registers[source.index] : input(source, head.type);
    builder_.is_added = true;
    if (is_shared(head))
      address = head.has("to") ? shared_from_generic(address) : generic_from_shared(address);
    assign(statement.operands[0], address, head.type);
    builder_.is_added = false;
    return;
  }
  const Value region = builder_.compute("shr.u64", {input(source, Type::u64), constant(region_bits)});
  const auto lies_in = [&](Bits first, Bits count) {
    return builder_.compute("setp.lt.u64",
                            {builder_.compute("sub.u64", {region, constant(first)}), constant(count)});
  };
  const bool is_devices = head.has("global") || head.has("const");
  Value answer = is_devices ? lies_in(0, head.has("global") ? first_launch_region : 0)
                            : lies_in(first_launch_region + 1, shared_array_count_);
  const auto flip_in = [&](Bits first, Bits count) {
    answer = builder_.compute("xor.pred", {answer, lies_in(first, count)});
  };
  if (head.has("local")) flip_in(first_launch_region, launch_region_count);
  for (const ptx::Variable* variable : reach_.variables()) {
    if (is_devices && variable->space == ptx::StateSpace::constant)
      flip_in(region_of(context_.locate(*variable)), 1);
  }
  builder_.copy(result(statement.operands[0], Type::pred), answer, Type::pred);
}

}  // namespace warpwalk::lower
