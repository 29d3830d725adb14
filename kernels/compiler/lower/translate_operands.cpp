// PTX operands to a program's values.

#include "kernels/compiler/lower/lowering.hpp"
#include "kernels/compiler/ptx/lexer.hpp"
#include "messages/ptx.hpp"

#include <algorithm>
#include <array>

namespace warpwalk::lower {
namespace {

bool is_special_register(const std::string& name) {
  for (const char* vector : {"%tid.", "%ntid.", "%ctaid.", "%nctaid."}) {
    if (name.starts_with(vector)) return name.back() >= 'x' && name.back() <= 'z';
  }
  constexpr std::array scalars{"%laneid",           "%warpid",      "%smid",        "%nsmid",
                               "%lanemask_eq",      "%lanemask_lt", "%lanemask_le", "%lanemask_gt",
                               "%lanemask_ge",      "%clock",       "%clock64",     "%globaltimer",
                               "%dynamic_smem_size"};
  return std::ranges::count(scalars, name) != 0;
}

}  // namespace

Value Lowering::input(const ptx::Operand& operand, Type type) {
  switch (operand.kind) {
    case OperandKind::reg: {
      const Value value = here().registers[operand.index];
      if (operand.negated) return builder_.compute("not.pred", {value});
      return is_frame_pointer(operand) ? known_address(named_address(value.bits)) : value;
    }
    case OperandKind::integer: return constant(type == Type::pred && operand.bits != 0 ? 1 : operand.bits);
    case OperandKind::single:
    case OperandKind::real: {
      const Type written = operand.kind == OperandKind::single ? Type::f32 : Type::f64;
      const Type wanted = type == Type::f32 || type == Type::f64 ? type : written;
      return constant(constant_as(operand, wanted), wanted);
    }
    case OperandKind::variable:
      if (here().stack_offsets[operand.index] == no_index) break;
      return stack_address(here().stack_offsets[operand.index] + static_cast<std::uint32_t>(operand.bits));
    case OperandKind::symbol: return address_of_symbol(operand);
    default: break;
  }
  refuse_instruction();
}

Value Lowering::result(const ptx::Operand& operand, Type type) {
  if (operand.kind == OperandKind::absent) return builder_.temporary(type);
  if (operand.kind != OperandKind::reg) refuse_instruction();
  here().generic_addresses.erase(operand.index);
  return here().registers[operand.index];
}

// Following known addresses lets most stack accesses go unguarded, and names the array that each of them is
// in.
void Lowering::assign(const ptx::Operand& operand, const Value& value, Type type) {
  const Value target = result(operand, type);
  const RegisterUse& use = here().facts->use;
  const bool is_address =
      is_known_address(value) && target.type == Type::b64 && size_of(type) == sizeof(Address);
  if (is_address && operand.kind == OperandKind::reg && use.writers[operand.index].size() == 1 &&
      use.first_mention[operand.index] == here().position) {
    here().registers[operand.index] = value;
  } else {
    builder_.copy(target, value, type);
  }
}

Value Lowering::address_of_symbol(const ptx::Operand& operand) {
  const std::string& name = operand.name;
  // this_grid() looks here for what a cooperative launch provides.
  asks_for_grid_ = asks_for_grid_ || name == "%envreg1";
  if (name == "%envreg1") return constant(context_.grid_workspace >> 32);
  if (name == "%envreg2") return constant(truncate(context_.grid_workspace, 4));
  if (name.starts_with("%envreg")) return constant(0);
  // From sm_80 on, this_thread_block() asks for scratch memory, which only tiles of several warps use.
  if (name == "%reserved_smem_offset_1") {
    asks_for_reserved_shared_ = true;
    return constant(0);
  }
  if (is_special_register(name)) {
    const Type type = name == "%clock64" || name == "%globaltimer" ? Type::u64 : Type::u32;
    const auto along = [&](Dim3 size) {
      return constant(std::array{size.x, size.y, size.z}.at(name.back() - 'x'));
    };
    if (context_.sample && name.starts_with("%nctaid")) return along(context_.sample->grid);
    const Value value = builder_.temporary(type);
    builder_.emit({.action = Action::special, .name = name, .type = type, .results = {value}});
    if (context_.sample && name.starts_with("%ctaid"))
      builder_.compute(value, "mul.lo.u32", {value, along(context_.sample->stride)});
    return value;
  }
  if (context_.module.functions.contains(name)) return known_address(address_of_function(name));
  if (const auto shared = shared_arrays_.find(name); shared != shared_arrays_.end()) {
    const auto offset = static_cast<std::int64_t>(operand.bits);
    return shared_from_generic(known_address(address_in(first_launch_region + shared->second, offset)));
  }
  const auto variable = context_.module.variables.find(name);
  if (variable == context_.module.variables.end() || variable->second.external)
    refuse(msg::untraceable_name(name));
  const Address address = context_.locate(variable->second);
  located_[address] = &variable->second;
  return known_address(address + operand.bits);
}

}  // namespace warpwalk::lower
