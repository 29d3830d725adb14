#include "kernels/compiler/lower/lower.hpp"

#include "kernels/base/error.hpp"
#include "kernels/compiler/lower/block_order.hpp"
#include "kernels/compiler/lower/instruction_set.hpp"
#include "kernels/compiler/lower/lowering.hpp"
#include "kernels/compiler/lower/shared_merging.hpp"
#include "kernels/compiler/lower/signed_arithmetic.hpp"
#include "kernels/compiler/lower/unset_guards.hpp"
#include "messages/ptx.hpp"

namespace warpwalk::lower {
namespace {

constexpr std::size_t max_instructions = 500'000;
constexpr unsigned function_region = 2 * first_launch_region;

SiteKind kind_of(Action action) {
  switch (action) {
    case Action::compute:
    case Action::special:
    case Action::check:
    case Action::argument: return SiteKind::compute;
    case Action::set: return SiteKind::set;
    case Action::load: return SiteKind::load;
    case Action::store: return SiteKind::store;
    case Action::atomic: return SiteKind::atomic;
    case Action::barrier: return SiteKind::barrier;
    case Action::warp_barrier: return SiteKind::warp_barrier;
    case Action::shuffle: return SiteKind::shuffle;
    case Action::vote: return SiteKind::vote;
    case Action::fence: return SiteKind::fence;
    case Action::print: return SiteKind::print;
    case Action::branch: return SiteKind::branch;
    case Action::jump:
    case Action::loop: return SiteKind::jump;
    case Action::exit:
    case Action::fail: break;
  }
  return SiteKind::exit;
}

// Describes an instruction for the trace.
Site site_of(const Instruction& instruction, const Kernel& kernel) {
  Site site{.kind = kind_of(instruction.action),
            .operation = instruction.operation,
            .scalar = scalar_of(instruction.type),
            .ordering = instruction.ordering,
            .scope = instruction.scope,
            .place = instruction.origin.place,
            .in_library = instruction.origin.in_library,
            .frame = instruction.origin.frame,
            .fences = instruction.fences,
            .is_return = instruction.is_return};
  site.recorded = site.kind != SiteKind::compute && site.kind != SiteKind::jump &&
                  site.kind != SiteKind::exit && !instruction.direct;
  for (const Value& value : instruction.results) site.results.push_back(value.reg);
  if (instruction.action == Action::check) return site;
  if (instruction.action != Action::loop) {
    for (const Value& value : instruction.inputs) site.inputs.push_back(value.reg);
  }

  if (site.kind == SiteKind::set) {
    site.variable = instruction.index;
    site.scalar = kernel.variables.at(site.variable).scalar;
  } else if (site.kind == SiteKind::branch || site.kind == SiteKind::jump) {
    site.target = instruction.index;
  } else if (is_access(site.kind)) {
    site.parts = static_cast<std::uint8_t>(instruction.parts());
    site.address = instruction.address.reg;
    if (instruction.address.is_constant()) site.fixed_address = instruction.address.bits + instruction.offset;
  }
  return site;
}

}  // namespace

Program lower_kernel(const Context& context, const ptx::Function& kernel) {
  return Lowering(context, kernel, compiler::Build::debug).run();
}

Program lower_optimised(const Context& context, const ptx::Function& kernel) {
  return Lowering(context, kernel, compiler::Build::optimised).run();
}

// By name, so that a pointer from another file's code finds the same function, or none.
Address address_of_function(const std::string& name) {
  Bits hash = 0xcbf29ce484222325;
  for (const char c : name) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return address_in(function_region, static_cast<std::int64_t>(hash >> (68 - region_bits)) * 8);
}

Lowering::Lowering(const Context& context, const ptx::Function& kernel, compiler::Build build)
    : context_(context),
      is_optimised_(build == compiler::Build::optimised),
      kernel_(kernel),
      reach_(context.module, kernel) {}

Program Lowering::run() {
  const ptx::KernelSignature signature = signature_of(context_.module, kernel_, context_.files);
  program_.kernel.name = signature.name;
  program_.kernel.declared = signature.declared;
  program_.kernel.frames = {{no_index, signature.name}};
  program_.file_names = context_.file_names;
  program_.facts = context_.facts;
  program_.ptx_version = context_.module.version;
  program_.ptx_target = context_.module.target;
  for (std::uint32_t k = 0; k < kernel_.parameter_count; ++k) {
    const ptx::Variable& parameter = kernel_.parameter(k);
    program_.parameter_offsets.push_back(static_cast<std::uint32_t>(round_up(program_.argument_bytes, 16)));
    program_.argument_bytes = program_.parameter_offsets.back() + static_cast<std::uint32_t>(parameter.size);
  }
  builder_.origin = {signature.declared};
  if (kernel_.sets_block_size) refuse(msg::block_size_attribute());
  program_.arrays = {{{.space = Space::local, .element = layout_of(Scalar::u8)}}};
  place_shared_arrays();

  inline_function(kernel_, {}, nullptr);
  builder_.emit({.action = Action::exit});
  builder_.finish(program_);
  settle_early_returns(program_);
  const auto element_at = [&](Address address) -> std::optional<Layout> {
    const auto variable = located_.find(address_in(region_of(address)));
    if (variable == located_.end()) return std::nullopt;
    return array_of(context_.module, *variable->second, context_.files).element;
  };
  if (!is_optimised_) mark_signed_arithmetic(program_, signature, element_at);

  if (!recursion_shift_.is_constant()) program_.stack_bytes += recursion_bytes();
  program_.arrays[0].array.size = program_.stack_bytes;
  program_.arrays[0].array.extents = {program_.stack_bytes};
  program_.kernel.register_count = static_cast<std::uint32_t>(program_.registers.size());
  for (const Instruction& instruction : program_.instructions) {
    program_.kernel.sites.push_back(site_of(instruction, program_.kernel));
  }
  guard_unset_values(program_);
  return std::move(program_);
}

const ptx::Function& Lowering::as_assembled(const ptx::Function& function) {
  const auto [entry, is_new] = assembled_.try_emplace(function.name, function);
  if (!is_new) return entry->second;
  SymbolOffsets placements;
  bool may_overhang = true;
  for (const auto& [symbol, index] : shared_arrays_) {
    const PlacedArray& placed = program_.arrays[index];
    placements[symbol] = placed.placement;
    may_overhang = may_overhang && !placed.dynamic && placed.array.size % 16 == 0;
  }
  fill_in_lines(entry->second);
  order_blocks(entry->second);
  merge_shared_accesses(entry->second, placements, may_overhang);
  return entry->second;
}

void Lowering::translate_body() {
  Instance& instance = here();
  const std::vector<ptx::Instruction>& instructions = instance.function->instructions;
  for (const ptx::Instruction& instruction : instructions) {
    if (instruction.name != "bra" || instruction.operands.empty()) continue;
    instance.labels.try_emplace(instruction.operands[0].index, builder_.new_label());
  }
  mark_unset_variables();
  for (instance.position = 0; instance.position <= instructions.size(); ++instance.position) {
    if (const auto label = instance.labels.find(instance.position); label != instance.labels.end()) {
      builder_.bind(label->second);
      forget_generic_addresses();
    }
    if (instance.position < instructions.size()) translate_instruction(instructions[instance.position]);
  }
}

void Lowering::translate_instruction(const ptx::Instruction& instruction) {
  builder_.origin = origin_here();
  if (builder_.size() > max_instructions) refuse(msg::too_many_instructions(max_instructions));
  if (builder_.origin.in_library) check_group_barrier();
  // Only branches are conditional in a program, so that a thread's path follows from its records.
  std::optional<Label> skip;
  if (instruction.guard.kind != OperandKind::absent && instruction.name != "bra") {
    if (instruction.guard.kind != OperandKind::reg) refuse_instruction();
    skip = builder_.new_label();
    builder_.branch(here().registers[instruction.guard.index], !instruction.guard.negated, *skip);
  }
  const bool assigns = here().facts->source.assignments.contains(here().position);
  if (!assigns) check_folded_uses();
  guard_rows();
  dispatch(instruction);
  if (assigns) check_folded_uses();
  record_assignments();
  if (skip) builder_.bind(*skip);
  if (skip || instruction.name == "call") forget_generic_addresses();
  builder_.release_temporaries();
}

void Lowering::check_group_barrier() {
  const SourceMap& source = here().facts->source;
  const SourceScope* scope = &source.scopes[source.scope_of[here().position]];
  while (scope->function.empty() && scope->parent != no_index) scope = &source.scopes[scope->parent];
  const std::string& function = scope->function;
  // A thread_group of any kind has this code too, but only this_grid() leads to it.
  if (asks_for_grid_ && context_.grid_workspace == 0 && function.starts_with("sync_grids"))
    refuse(msg::grid_barrier());
  if (asks_for_reserved_shared_ && function.starts_with("sync_warps")) refuse(msg::large_tile());
}

void Lowering::dispatch(const ptx::Instruction& instruction) {
  const Opcode* opcode = find_opcode(instruction.name);
  if (opcode == nullptr || !instruction.readable) refuse_instruction();
  for (const std::string& modifier : instruction.modifiers) {
    if (!ptx::type_named(modifier) && !opcode->allows(modifier)) refuse_instruction();
  }
  if (opcode->inputs > 0 && instruction.operands.size() <= opcode->inputs) refuse_instruction();
  const Statement statement{named_instruction(instruction.name, instruction.modifiers), instruction.operands};
  if (!is_optimised_) guard_division(statement);
  switch (statement.head.has("cc") ? Family::carry : opcode->family) {
    case Family::compute: translate_compute(statement); break;
    case Family::carry: translate_carry(statement); break;
    case Family::move: translate_move(statement); break;
    case Family::memory: translate_access(statement); break;
    case Family::atomic: translate_atomic(statement); break;
    case Family::space: translate_space(statement); break;
    case Family::sync: translate_sync(statement); break;
    case Family::warp: translate_warp(statement); break;
    case Family::control: translate_control(statement); break;
  }
}

void Lowering::record_assignments() {
  const auto [first, end] = here().facts->source.assignments.equal_range(here().position);
  for (auto entry = first; entry != end; ++entry) {
    const std::uint32_t variable = variable_of(entry->second.variable);
    const Value value = here().registers[entry->second.reg];
    const Type type = ptx::unsigned_type(size_of(program_.kernel.variables[variable].scalar));
    builder_.emit({.action = Action::set,
                   .type = value.type == Type::pred ? Type::pred : type,
                   .inputs = {value},
                   .index = variable});
  }
}

Origin Lowering::origin_here() {
  const Instance& instance = here();
  const SourceMap& source = instance.facts->source;
  const std::uint32_t scope = source.scope_of[instance.position];
  const std::optional<Place>& place = source.place_of[instance.position];
  return {place.value_or(source.scopes[scope].call.value_or(instance.caller.place)), !place, frame_of(scope)};
}

std::uint32_t Lowering::frame_of(std::uint32_t scope) {
  Instance& instance = here();
  if (scope == no_index) return instance.caller.frame;
  if (instance.frames[scope] != no_index) return instance.frames[scope];
  const SourceScope& described = instance.facts->source.scopes[scope];
  std::uint32_t frame = frame_of(described.parent);
  if (described.is_users && (scope != 0 || instances_.size() > 1)) {
    program_.kernel.frames.push_back({frame, described.function});
    frame = static_cast<std::uint32_t>(program_.kernel.frames.size() - 1);
  }
  instance.frames[scope] = frame;
  return frame;
}

std::uint32_t Lowering::variable_of(std::uint32_t source_variable) {
  std::uint32_t& index = here().variables[source_variable];
  if (index == no_index) {
    const SourceVariable& variable = here().facts->source.variables[source_variable];
    index = static_cast<std::uint32_t>(program_.kernel.variables.size());
    program_.kernel.variables.push_back(
        {variable.name, variable.scalar.value_or(Scalar::u8), variable.declared, frame_of(variable.scope)});
  }
  return index;
}

void Lowering::refuse(const Cause& problem) const {
  const Place place = builder_.origin.place;
  throw InputError(context_.file_names.at(place.file), static_cast<int>(place.line), problem);
}

void Lowering::refuse_instruction() {
  const ptx::Instruction& instruction = here().function->instructions[here().position];
  refuse(msg::untraceable_instruction(ptx::mnemonic_of(instruction.name, instruction.modifiers)));
}

void Lowering::expect_operands(const Statement& statement, std::size_t count) {
  if (statement.operands.size() != count) refuse_instruction();
}

}  // namespace warpwalk::lower
