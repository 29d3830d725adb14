// Branches, calls and their parameters. Calls are inlined, so that each site has one place in the user's
// source.

#include "kernels/base/demangle.hpp"
#include "kernels/compiler/lower/lowering.hpp"
#include "messages/ptx.hpp"

namespace warpwalk::lower {
namespace {

// A recursion that fits its stack ends, but one that branches may take for ever.
constexpr Bits most_recursive_calls = Bits{1} << 25;
constexpr Bits unreachable_calls = Bits{1} << 50;

}  // namespace

void Lowering::translate_control(const Statement& statement) {
  const std::string& name = statement.head.name;
  Instance& instance = here();
  const ptx::Instruction& instruction = instance.function->instructions[instance.position];
  if (name == "bra") {
    expect_operands(statement, 1);
    if (statement.operands[0].kind != OperandKind::label) refuse_instruction();
    const Label target = instance.labels.at(statement.operands[0].index);
    if (instruction.guard.kind == OperandKind::reg) {
      builder_.branch(instance.registers[instruction.guard.index], instruction.guard.negated, target);
    } else if (const auto early = instance.facts->source.returns.find(instance.position);
               early != instance.facts->source.returns.end()) {
      builder_.emit({.action = Action::jump, .name = early->second, .index = target, .is_return = true});
    } else {
      builder_.jump(target);
    }
  } else if (name == "call") {
    translate_call(Call(instruction));
  } else if (name == "ret") {
    if (instance.result != nullptr) copy_slot(instance.slots[0], *instance.result);
    builder_.jump(instance.end);
  } else if (name == "trap") {
    builder_.fail(FaultKind::failed_assert, "");
  } else {
    builder_.emit({.action = Action::exit, .is_return = true});
  }
}

void Lowering::translate_call(const Call& call) {
  const auto variable_of_operand = [&](const ptx::Operand& operand) {
    if (operand.kind != OperandKind::variable) refuse_instruction();
    return operand.index;
  };
  std::vector<Slot> arguments;
  arguments.reserve(call.arguments.size());
  for (const ptx::Operand& argument : call.arguments)
    arguments.push_back(here().slots[variable_of_operand(argument)]);
  Slot* results = nullptr;
  if (!call.results.empty()) {
    const std::uint32_t variable = variable_of_operand(call.results[0]);
    results = &(here().slots[variable] = register_slot(variable));
  }

  if (call.callee.kind == OperandKind::symbol) {
    const auto callee = context_.module.functions.find(call.callee.name);
    if (callee == context_.module.functions.end() || !callee->second.defined) {
      translate_external_call(call.callee.name, arguments, results);
    } else {
      inline_function(callee->second, arguments, results);
    }
    return;
  }
  const Value pointer = input(call.callee, Type::u64);
  const Label done = builder_.new_label();
  for (const ptx::Function* candidate : reach_.candidates(call.results.size(), arguments.size())) {
    const Label next = builder_.new_label();
    const Value address = constant(address_of_function(candidate->name));
    builder_.branch(builder_.compute("setp.ne.u64", {pointer, address}), false, next);
    inline_function(*candidate, arguments, results);
    builder_.jump(done);
    builder_.bind(next);
  }
  builder_.fail(FaultKind::failed_assert, "the pointer that is called points to a function");
  builder_.bind(done);
}

void Lowering::translate_external_call(const std::string& name, const std::vector<Slot>& arguments,
                                       Slot* results) {
  const auto pointer = [&](std::size_t k) { return read_slot(arguments[k], 0, sizeof(Address)); };
  if (name == "vprintf" && arguments.size() == 2) {
    const Value count = builder_.temporary(Type::b32);
    builder_.emit({.action = Action::print, .results = {count}, .inputs = {pointer(0), pointer(1)}});
    if (results != nullptr) copy_slot({{0, {count, 4}}}, *results);
  } else if (name == "__assertfail" && !arguments.empty()) {
    if (context_.prints_asserts && arguments.size() > 3) {
      builder_.emit({.action = Action::print,
                     .results = {builder_.temporary(Type::b32)},
                     .inputs = {pointer(3), constant(0)}});
    }
    builder_.fail(FaultKind::failed_assert, string_at(pointer(0)));
  } else if (name == "free" && arguments.size() == 1) {
    // A virtual destructor brings this call, even where nothing deletes.
    const Label is_null = builder_.new_label();
    builder_.branch(builder_.compute("setp.eq.u64", {pointer(0), constant(0)}), false, is_null);
    builder_.fail(FaultKind::failed_assert, "the pointer that is freed came from malloc or new in a kernel");
    builder_.bind(is_null);
  } else if (name == "malloc") {
    refuse(msg::device_malloc());
  } else {
    refuse(msg::no_definition(demangled(name).value_or(name)));
  }
}

std::string Lowering::string_at(const Value& address) {
  const auto found = located_.find(address.bits);
  if (!address.is_constant() || found == located_.end()) return "";
  const Bytes& bytes = found->second->initial;
  return {bytes.begin(), std::ranges::find(bytes, 0)};
}

void Lowering::translate_parameter_access(const Statement& statement, const ptx::Operand& address) {
  const Type type = statement.head.type;
  const bool loads = statement.head.name == "ld";
  const std::uint32_t variable = address.items[0].index;
  auto offset = static_cast<std::uint32_t>(address.bits);
  for (const ptx::Operand& part : members_of(statement.operands[loads ? 0 : 1])) {
    if (loads) {
      assign(part, read_parameter(variable, offset, size_of(type)), type);
    } else {
      here().slots[variable][offset] = {input(part, type), size_of(type)};
    }
    offset += size_of(type);
  }
}

Value Lowering::read_parameter(std::uint32_t variable, std::uint32_t offset, std::uint32_t size) {
  if (instances_.size() > 1 || variable >= kernel_.parameter_count) {
    return read_slot(here().slots[variable], offset, size);
  }
  if (std::uint64_t{offset} + size > kernel_.parameter(variable).size) refuse_instruction();
  const Type type = ptx::unsigned_type(size);
  const Value value = builder_.temporary(type);
  builder_.emit({.action = Action::argument,
                 .type = type,
                 .results = {value},
                 .index = program_.parameter_offsets[variable] + offset});
  return value;
}

Value Lowering::read_slot(const Slot& slot, std::uint32_t offset, std::uint32_t size) {
  Value assembled = constant(0);
  for (const auto& [start, piece] : slot) {
    const std::uint32_t first = std::max(start, offset);
    const std::uint32_t end = std::min(start + piece.size, offset + size);
    if (first >= end) continue;
    const Value part = builder_.extract(piece.value, first - start);
    if (end - first == size) return part;
    assembled = builder_.insert(assembled, part, first - offset, std::bit_floor(end - first));
  }
  return assembled;
}

Slot Lowering::register_slot(std::uint32_t variable) {
  Slot slot;
  for (const auto& [offset, size] : here().facts->use.parameter_pieces[variable]) {
    slot[offset] = {own(ptx::bits_type(size)), size};
  }
  return slot;
}

void Lowering::copy_slot(const Slot& from, const Slot& to) {
  for (const auto& [offset, piece] : to) {
    builder_.copy(piece.value, read_slot(from, offset, piece.size), ptx::unsigned_type(piece.size));
  }
}

void Lowering::enter(const ptx::Function& function) {
  if (is_optimised_)
    facts_.try_emplace(&function, context_, function,
                       reach_.is_recursive(context_.module.functions.at(function.name)));
  const FunctionFacts& facts = facts_.try_emplace(&function, context_, reach_, function).first->second;
  const bool inside_recursion = !instances_.empty() && here().within_recursion;
  instances_.push_back({.function = &function,
                        .facts = &facts,
                        .caller = builder_.origin,
                        .end = builder_.new_label(),
                        .slots = std::vector<Slot>(function.variables.size()),
                        .frames = std::vector(facts.source.scopes.size(), no_index),
                        .variables = std::vector(facts.source.variables.size(), no_index),
                        .within_recursion = inside_recursion || facts.recursive});
  // All at once: one taken later could be a register that an earlier call in the same loop also uses.
  for (std::size_t reg = 0; reg < function.registers.size(); ++reg) {
    here().registers.push_back(facts.use.first_mention[reg] == no_index ? Value{}
                                                                        : own(function.registers[reg]));
  }
  place_stack_frame();
  if (facts.recursive && !inside_recursion) {
    if (recursion_shift_.is_constant()) {
      recursion_shift_ = builder_.allocate(Type::b64);
      calls_left_ = builder_.allocate(Type::b64);
      calls_far_ = builder_.allocate(Type::b64);
    }
    builder_.copy(calls_left_, constant(most_recursive_calls), Type::u64);
    builder_.copy(calls_far_, constant(unreachable_calls), Type::u64);
    builder_.copy(recursion_shift_, constant(0), Type::u64);
  }
}

void Lowering::spill_addressed_parameters() {
  const ptx::Function& function = *here().function;
  for (std::uint32_t k = function.result_count; k < function.result_count + function.parameter_count; ++k) {
    if (here().stack_offsets[k] == no_index) continue;
    const ptx::Variable& parameter = function.variables[k];
    const std::uint32_t size = std::min(std::bit_floor(parameter.alignment), 8U);
    for (std::uint32_t offset = 0; offset + size <= parameter.size; offset += size) {
      move_on_stack(Action::store, read_parameter(k, offset, size), size, here().stack_offsets[k] + offset);
      builder_.release_temporaries();
    }
  }
}

void Lowering::expose_narrowing(const std::vector<Slot>& arguments) {
  struct Narrowing {
    std::string_view mangled;
    Type type;
    std::vector<std::string> targets;  // Of two, the argument `chooser` says which.
    std::size_t chooser = 0;
  };
  static const std::vector<Narrowing> all{{"16__float2bfloat16", Type::f32, {"bf16"}},
                                          {"19__float2bfloat16_rn", Type::f32, {"bf16"}},
                                          {"22__nv_cvt_double_to_fp8", Type::f64, {"e4m3", "e5m2"}, 2},
                                          {"22__nv_cvt_double_to_fp6", Type::f64, {"e2m3", "e3m2"}, 1},
                                          {"22__nv_cvt_double_to_fp4", Type::f64, {"e2m1"}}};
  const ptx::Function& function = *here().function;
  for (const auto& [mangled, type, targets, chooser] : all) {
    if (function.name.find(mangled) == std::string::npos || chooser >= arguments.size()) continue;
    std::vector<Value> results;
    for (const std::string& target : targets) {
      builder_.emit({.name = "cvt",
                     .modifiers = {target},
                     .type = type,
                     .source_type = type,
                     .results = {results.emplace_back(own(ptx::bits_type(size_of(type))))},
                     .inputs = {read_slot(arguments[0], 0, size_of(type))}});
    }
    if (results.size() == 2) {
      const Value is_first =
          builder_.compute("setp.eq.u32", {read_slot(arguments[chooser], 0, 4), constant(0)});
      builder_.compute(results[0], "selp.b64", {results[0], results[1], is_first});
    }
    here().slots[function.result_count] = {{0, {results[0], size_of(type)}}};
  }
}

void Lowering::inline_function(const ptx::Function& compiled, const std::vector<Slot>& arguments,
                               Slot* results) {
  const ptx::Function& function = is_optimised_ ? as_assembled(compiled) : compiled;
  if (!instances_.empty() && (function.is_kernel || arguments.size() != function.parameter_count ||
                              (results != nullptr && function.result_count == 0))) {
    refuse_instruction();
  }
  for (std::size_t depth = 0; depth < instances_.size(); ++depth) {
    if (instances_[depth].function != &function) continue;
    call_again(depth, arguments, results);
    return;
  }
  enter(function);
  Instance& instance = here();
  const bool recursive = instance.facts->recursive;
  instance.result = results;
  for (std::uint32_t k = 0; k < arguments.size(); ++k) {
    const std::uint32_t variable = function.result_count + k;
    instance.slots[variable] = recursive ? register_slot(variable) : arguments[k];
    if (recursive) copy_slot(arguments[k], instance.slots[variable]);
  }
  if (recursive) {
    if (function.result_count > 0) instance.result = &(instance.returned = register_slot(0));
    instance.return_number = own(Type::b32);
    builder_.copy(instance.return_number, constant(0), Type::u32);
    instance.entry = builder_.new_label();
    builder_.bind(instance.entry);
  }
  if (context_.exposes_narrowing) expose_narrowing(arguments);
  builder_.is_added = instances_.size() == 1;  // A GPU has a kernel's arguments in constant memory.
  spill_addressed_parameters();
  builder_.is_added = false;
  translate_body();
  forget_generic_addresses();
  builder_.bind(instance.end);

  builder_.origin.in_library = true;
  for (std::size_t k = 0; k < instance.returns.size(); ++k) {
    builder_.branch(builder_.compute("setp.eq.u32", {instance.return_number, constant(k + 1)}), false,
                    instance.returns[k]);
  }
  if (recursive) {
    const Label after = builder_.new_label();
    builder_.bind(after);
    builder_.add_bound({instance.entry, after, calls_left_, Type::s64});
    builder_.add_bound({instance.entry, after, calls_far_, Type::s64});
  }
  if (recursive && results != nullptr) copy_slot(instance.returned, *results);
  for (const Value& value : instance.owned) builder_.release(value);
  stack_top_ = instance.stack_start;
  builder_.origin = instances_.size() > 1 ? instance.caller : Origin{builder_.origin.place, false, 0};
  instances_.pop_back();
}

// These frames save more than optimised ones, so they get eight times the program's stack, which is 1 KB
// unless it asks. A GPU sets that aside for every thread that it can hold, so a large one grows less.
std::uint32_t Lowering::recursion_bytes() const {
  constexpr std::uint32_t usual = 1024;
  constexpr std::uint32_t large = 128U << 10;
  constexpr std::uint32_t most = 480U << 10;
  const std::uint32_t asked = std::clamp(context_.stack_limit, usual, most);
  return std::min(8 * asked, std::max(asked, large));
}

// Saves what every function on the way from instances_[depth] to here still needs, and jumps back to its
// start.
void Lowering::call_again(std::size_t depth, const std::vector<Slot>& arguments, Slot* results) {
  Instance& target = instances_[depth];
  std::vector<Value> saved;
  for (std::size_t k = depth; k < instances_.size(); ++k) {
    const Instance& instance = instances_[k];
    const RegisterUse& use = instance.facts->use;
    saved.push_back(instance.return_number);
    for (std::size_t reg = 0; reg < instance.registers.size(); ++reg) {
      if (use.first_mention[reg] < instance.position && use.last_mention[reg] > instance.position) {
        saved.push_back(instance.registers[reg]);
      }
    }
  }
  std::erase_if(saved, [](const Value& value) { return value.is_constant(); });

  const Origin call = builder_.origin;
  builder_.origin.in_library = true;
  const std::uint32_t save_area = reserve_stack(saved.size() * sizeof(Bits));
  const Value stride = constant(stack_top_ - target.stack_start);
  const auto move_saved = [&](Action action) {
    for (std::uint32_t k = 0; k < saved.size(); ++k) {
      const bool is_truth = saved[k].type == Type::pred;
      const Value word = is_truth ? builder_.temporary(Type::b32) : saved[k];
      if (is_truth && action == Action::store)
        builder_.compute(word, "selp.u32", {constant(1), constant(0), saved[k]});
      move_on_stack(action, word, size_of(word.type), save_area + (k * 8));
      if (is_truth && action == Action::load) builder_.compute(saved[k], "setp.ne.u32", {word, constant(0)});
    }
  };

  move_saved(Action::store);
  for (std::uint32_t k = 0; k < arguments.size(); ++k) {
    copy_slot(arguments[k], target.slots[target.function->result_count + k]);
  }
  target.returns.push_back(builder_.new_label());
  builder_.copy(target.return_number, constant(target.returns.size()), Type::u32);
  builder_.compute(recursion_shift_, "add.u64", {recursion_shift_, stride});
  builder_.compute(calls_left_, "sub.u64", {calls_left_, constant(1)});
  builder_.compute(calls_far_, "min.s64", {calls_left_, constant(0)});
  builder_.compute(calls_far_, "add.u64", {calls_far_, constant(unreachable_calls)});
  builder_.branch(builder_.compute("setp.le.u64", {recursion_shift_, constant(recursion_bytes())}), false,
                  target.entry);
  builder_.fail(FaultKind::step_limit, "");

  builder_.bind(target.returns.back());
  builder_.compute(recursion_shift_, "sub.u64", {recursion_shift_, stride});
  if (results != nullptr) copy_slot(target.returned, *results);
  move_saved(Action::load);
  stack_top_ = save_area;
  builder_.origin = call;
}

}  // namespace warpwalk::lower
