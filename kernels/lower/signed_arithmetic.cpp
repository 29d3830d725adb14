#include "kernels/lower/signed_arithmetic.hpp"

#include <map>

namespace warpwalk::lower {
namespace {

enum class Sort : std::uint8_t {
  other,
  promoted,  // A constant, or a type narrower than int: it takes the other operand's sign.
  signed_number,
  pointer_to_signed,
};

struct Held {
  Sort sort = Sort::other;
  // Arithmetic on signed operands that led here. A cast to unsigned leaves no instruction, so it counts only
  // once its result is used as signed too.
  std::vector<std::uint32_t> unconfirmed;
};

Sort sort_of(Scalar scalar) {
  if (is_signed_integer(scalar)) return Sort::signed_number;
  return size_of(scalar) < 4 && !is_floating(scalar) ? Sort::promoted : Sort::other;
}

Sort pointer_to(const Layout& element) {
  bool any_signed = false;
  for (const Field& field : element.fields) {
    if (is_floating(field.scalar)) continue;
    if (!is_signed_integer(field.scalar) || size_of(field.scalar) < 4) return Sort::other;
    any_signed = true;
  }
  return any_signed ? Sort::pointer_to_signed : Sort::other;
}

bool can_wrap(const Instruction& instruction) {
  const std::string& name = instruction.name;
  return (instruction.type == Type::s32 || instruction.type == Type::s64) && !instruction.has("sat") &&
         (name == "add" || name == "sub" || (name == "mul" && instruction.has("lo")));
}

// Types do not depend on the path, so one pass in source order serves.
class Marker {
 public:
  Marker(Program& program, const KernelSignature& signature,
         const std::function<std::optional<Layout>(Address)>& element_at)
      : program_(program), element_at_(element_at), registers_(program.registers.size()) {
    for (std::size_t k = 0; k < signature.parameters.size(); ++k) {
      for (const ParameterPart& part : signature.parameters[k].parts) {
        arguments_[program.parameter_offsets.at(k) + part.offset] =
            part.scalar == Scalar::pointer ? pointer_to(part.pointee) : sort_of(part.scalar);
      }
    }
  }

  void run() {
    for (std::uint32_t k = 0; k < program_.instructions.size(); ++k) {
      const Instruction& instruction = program_.instructions[k];
      const Held result = follow(instruction, k);
      for (const Value& value : instruction.results) registers_[value.reg] = result;
    }
  }

 private:
  [[nodiscard]] Held held(const Value& value) const {
    if (!value.is_constant()) return registers_[value.reg];
    const unsigned own = region_of(value.bits) - first_launch_region;
    if (own < program_.arrays.size()) return {pointer_to(program_.arrays[own].array.element)};
    const std::optional<Layout> element = element_at_(value.bits);
    return {element ? pointer_to(*element) : Sort::promoted};
  }

  void confirm(const Value& value) {
    for (const std::uint32_t site : held(value).unconfirmed) program_.instructions[site].may_overflow = true;
  }

  Held follow(const Instruction& instruction, std::uint32_t site) {
    switch (instruction.action) {
      case Action::argument: return {arguments_[instruction.index]};
      case Action::set:
        assign(instruction.inputs[0], program_.kernel.variables[instruction.index].scalar);
        return {};
      case Action::load:
      case Action::store:
      case Action::atomic: return access(instruction);
      case Action::shuffle: return held(instruction.inputs[0]);
      case Action::compute: return compute(instruction, site);
      default: return {};
    }
  }

  void assign(const Value& value, Scalar scalar) {
    if (is_signed_integer(scalar)) confirm(value);
    if (!value.is_constant() && scalar != Scalar::pointer) registers_[value.reg] = {sort_of(scalar)};
  }

  Held access(const Instruction& instruction) {
    if (instruction.direct) {
      if (instruction.parts() > 1) return {};
      if (instruction.action == Action::store) stack_[instruction.offset] = held(instruction.inputs[0]);
      return stack_[instruction.offset];
    }
    if (size_of(instruction.type) < 4) return {Sort::promoted};
    if (held(instruction.address).sort != Sort::pointer_to_signed || ptx::is_floating(instruction.type))
      return {};
    for (const Value& value : instruction.inputs) confirm(value);
    return {Sort::signed_number};
  }

  Held compute(const Instruction& instruction, std::uint32_t site) {
    const std::string& name = instruction.name;
    if (name == "mov" || name == "neg") return held(instruction.inputs[0]);
    if (can_wrap(instruction)) return arithmetic(instruction, site);
    if (name == "selp" || name == "mad" || instruction.has("eq") || instruction.has("ne")) return {};
    // The remaining instructions on signed types differ from their unsigned twins, so they tell the type.
    if (is_signed(instruction.source_type)) {
      for (const Value& value : instruction.inputs) confirm(value);
    }
    if (is_signed(instruction.type)) return {Sort::signed_number};
    return {instruction.name == "cvt" && size_of(instruction.source_type) < 4 ? Sort::promoted : Sort::other};
  }

  [[nodiscard]] Held arithmetic(const Instruction& instruction, std::uint32_t site) const {
    Held left = held(instruction.inputs[0]);
    const Held right = held(instruction.inputs[1]);
    const bool left_points = left.sort == Sort::pointer_to_signed;
    const bool right_points = right.sort == Sort::pointer_to_signed;
    if (left_points || right_points)
      return {left_points != right_points ? Sort::pointer_to_signed : Sort::other};
    if (left.sort == Sort::other || right.sort == Sort::other) return {};
    left.sort = Sort::signed_number;
    left.unconfirmed.insert(left.unconfirmed.end(), right.unconfirmed.begin(), right.unconfirmed.end());
    if (!instruction.origin.in_library) left.unconfirmed.push_back(site);
    std::ranges::sort(left.unconfirmed);
    left.unconfirmed.erase(std::ranges::unique(left.unconfirmed).begin(), left.unconfirmed.end());
    return left;
  }

  Program& program_;
  const std::function<std::optional<Layout>(Address)>& element_at_;
  std::vector<Held> registers_;
  std::map<Bits, Held> stack_;
  std::map<std::uint32_t, Sort> arguments_;
};

}  // namespace

void mark_signed_arithmetic(Program& program, const KernelSignature& signature,
                            const std::function<std::optional<Layout>(Address)>& element_at) {
  Marker(program, signature, element_at).run();
}

}  // namespace warpwalk::lower
