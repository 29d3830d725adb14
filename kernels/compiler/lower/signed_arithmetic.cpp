#include "kernels/compiler/lower/signed_arithmetic.hpp"

#include <map>

namespace warpwalk::lower {
namespace {

enum class Sort : std::uint8_t {
  other,
  promoted,  // A constant, or a type narrower than int: it takes the other operand's sign.
  signed_number,
  pointer_to_signed,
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
  Marker(Program& program, const ptx::KernelSignature& signature,
         const std::function<std::optional<Layout>(Address)>& element_at)
      : program_(program), element_at_(element_at), registers_(program.registers.size()) {
    for (std::size_t k = 0; k < signature.parameters.size(); ++k) {
      for (const ptx::ParameterPart& part : signature.parameters[k].parts) {
        arguments_[program.parameter_offsets.at(k) + part.offset] =
            part.scalar == Scalar::pointer ? pointer_to(part.pointee) : sort_of(part.scalar);
      }
    }
  }

  void run() {
    for (Instruction& instruction : program_.instructions) {
      const Sort result = follow(instruction);
      for (const Value& value : instruction.results) registers_[value.reg] = result;
    }
  }

 private:
  [[nodiscard]] Sort held(const Value& value) const {
    if (!value.is_constant()) return registers_[value.reg];
    const unsigned own = region_of(value.bits) - first_launch_region;
    if (own < program_.arrays.size()) return pointer_to(program_.arrays[own].array.element);
    const std::optional<Layout> element = element_at_(value.bits);
    return element ? pointer_to(*element) : Sort::promoted;
  }

  Sort follow(Instruction& instruction) {
    switch (instruction.action) {
      case Action::argument: return arguments_[instruction.index];
      case Action::set:
        assign(instruction.inputs[0], program_.kernel.variables[instruction.index].scalar);
        return Sort::other;
      case Action::load:
      case Action::store:
      case Action::atomic: return access(instruction);
      case Action::shuffle: return held(instruction.inputs[0]);
      case Action::compute: return compute(instruction);
      default: return Sort::other;
    }
  }

  void assign(const Value& value, Scalar scalar) {
    if (!value.is_constant() && scalar != Scalar::pointer) registers_[value.reg] = sort_of(scalar);
  }

  Sort access(const Instruction& instruction) {
    if (instruction.direct) {
      if (instruction.parts() > 1) return Sort::other;
      if (instruction.action == Action::store) stack_[instruction.offset] = held(instruction.inputs[0]);
      return stack_[instruction.offset];
    }
    if (size_of(instruction.type) < 4) return Sort::promoted;
    if (held(instruction.address) != Sort::pointer_to_signed || ptx::is_floating(instruction.type))
      return Sort::other;
    return Sort::signed_number;
  }

  Sort compute(Instruction& instruction) {
    const std::string& name = instruction.name;
    if (name == "mov" || name == "neg") return held(instruction.inputs[0]);
    if (can_wrap(instruction)) return arithmetic(instruction);
    if (name == "selp" || name == "mad" || instruction.has("eq") || instruction.has("ne")) return Sort::other;
    // The remaining instructions on signed types differ from their unsigned twins, so they tell the type.
    if (is_signed(instruction.type)) return Sort::signed_number;
    return instruction.name == "cvt" && size_of(instruction.source_type) < 4 ? Sort::promoted : Sort::other;
  }

  Sort arithmetic(Instruction& instruction) {
    const Sort left = held(instruction.inputs[0]);
    const Sort right = held(instruction.inputs[1]);
    const bool left_points = left == Sort::pointer_to_signed;
    const bool right_points = right == Sort::pointer_to_signed;
    if (left_points || right_points)
      return left_points != right_points ? Sort::pointer_to_signed : Sort::other;
    if (left == Sort::other || right == Sort::other) return Sort::other;
    if (!instruction.origin.in_library) instruction.may_overflow = true;
    return Sort::signed_number;
  }

  Program& program_;
  const std::function<std::optional<Layout>(Address)>& element_at_;
  std::vector<Sort> registers_;
  std::map<Bits, Sort> stack_;
  std::map<std::uint32_t, Sort> arguments_;
};

compiler::IntegerOperation operation_of(const Instruction& instruction) {
  compiler::IntegerOperation operation{.multiplies = instruction.name == "mul",
                                       .size = size_of(instruction.type)};
  for (const Value& input : instruction.inputs) {
    const std::int64_t value = input.is_constant() ? sign_extend(input.bits, operation.size) : 0;
    operation.constant =
        std::max(operation.constant, value < 0 ? -static_cast<Bits>(value) : static_cast<Bits>(value));
  }
  return operation;
}

bool is_alike(const compiler::IntegerOperation& a, const compiler::IntegerOperation& b) {
  return a.multiplies == b.multiplies && a.size == b.size && a.constant == b.constant;
}

std::uint32_t function_frame(const Kernel& kernel, std::uint32_t frame) {
  while (kernel.frames[frame].function.empty()) frame = kernel.frames[frame].parent;
  return frame;
}

// An instruction, among those of its function that do the like.
struct Sought {
  Sought(const Program& program, std::uint32_t site)
      : operation(operation_of(program.instructions[site])), place(program.instructions[site].origin.place) {
    const std::uint32_t frame = function_frame(program.kernel, program.instructions[site].origin.frame);
    file = program.file_names.at(place.file);
    file.erase(0, file.rfind('/') + 1);
    function = program.kernel.frames[frame].function;
    function = function.substr(0, function.find('<'));
    function.erase(0, function.rfind(':') + 1);
    for (std::uint32_t at = 0; at < program.instructions.size(); ++at) {
      const Instruction& other = program.instructions[at];
      if (other.origin.in_library || !can_wrap(other) || !is_alike(operation_of(other), operation) ||
          function_frame(program.kernel, other.origin.frame) != frame)
        continue;
      if (at == site) rank = count;
      ++count;
    }
  }

  // The same operation in the source, after how many lines lie between them: where an expression is broken,
  // the two compilers give different ones. By its rank if both count alike, or else by its line.
  [[nodiscard]] std::pair<std::uint32_t, bool> is_unsigned_in(const compiler::FunctionSource& source) const {
    std::vector<std::pair<std::uint32_t, bool>> alike;
    for (const compiler::IntegerOperation& other : source.operations) {
      if (is_alike(other, operation))
        alike.emplace_back(std::max(other.line, place.line) - std::min(other.line, place.line),
                           !other.is_signed);
    }
    if (source.file != file || source.name != function || alike.empty()) return {no_index, false};
    const std::uint32_t nearest = std::ranges::min(alike).first;
    return {nearest, alike.size() == count ? alike[rank].second
                                           : std::ranges::count(alike, std::pair{nearest, true}) > 0};
  }

  compiler::IntegerOperation operation;
  Place place;
  std::string file;
  std::string function;
  std::size_t rank = 0;
  std::size_t count = 0;
};

}  // namespace

bool is_signed_in_source(const Program& program, std::uint32_t site) {
  if (!program.facts) return false;
  const Sought sought(program, site);
  // Of overloads the nearest counts. Of a template's instances a signed one does, as the types around it are.
  std::pair<std::uint32_t, bool> nearest{no_index, false};
  for (const compiler::FunctionSource& function : program.facts())
    nearest = std::min(nearest, sought.is_unsigned_in(function));
  return nearest.first != no_index && !nearest.second;
}

void mark_signed_arithmetic(Program& program, const ptx::KernelSignature& signature,
                            const std::function<std::optional<Layout>(Address)>& element_at) {
  Marker(program, signature, element_at).run();
}

}  // namespace warpwalk::lower
