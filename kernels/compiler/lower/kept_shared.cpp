#include "kernels/compiler/lower/kept_shared.hpp"

#include <set>

namespace warpwalk::lower {
namespace {

// What a value is made from. Arrays go by their index in the program.
struct Ingredients {
  bool varies = false;  // No compiler can know it.
  std::uint32_t points_to = no_index;
  std::set<std::uint32_t> read_from;  // Shared arrays.

  void add(const Ingredients& other) {
    varies = varies || other.varies;
    if (points_to == no_index) points_to = other.points_to;
    read_from.insert(other.read_from.begin(), other.read_from.end());
  }
};

// Goes through the instructions once, so a register stands for only the last that wrote it.
class SharedUses {
 public:
  explicit SharedUses(const Program& program)
      : program_(program), registers_(program.registers.size()), locals_(program.arrays.size()) {
    for (std::uint32_t at = 0; at < program.instructions.size() && !is_constant_branch(at); ++at)
      follow(program.instructions[at]);
  }

  std::set<std::uint32_t> kept;

 private:
  [[nodiscard]] Ingredients of(const Value& value) const {
    if (!value.is_constant()) return registers_[value.reg];
    const Bits array = (value.bits >> region_bits) - first_launch_region;
    return {.points_to = array < program_.arrays.size() ? static_cast<std::uint32_t>(array) : no_index};
  }

  // What follows one may be dead code. In a loop, a counter looks like a constant too.
  [[nodiscard]] bool is_constant_branch(std::uint32_t at) const {
    const std::vector<Instruction>& code = program_.instructions;
    if (code[at].action != Action::branch || code[at].origin.in_library || of(code[at].inputs[0]).varies)
      return false;
    return std::none_of(code.begin() + at, code.end(), [&](const Instruction& later) {
      return later.action == Action::loop && later.index <= at;
    });
  }

  void follow(const Instruction& instruction) {
    Ingredients made;
    for (const Value& input : instruction.inputs) made.add(of(input));
    switch (instruction.action) {
      case Action::compute: break;
      case Action::set:
      case Action::check:
      case Action::loop: return;
      case Action::load:
      case Action::store:
      case Action::atomic: access(instruction, made); break;
      default: use(made);
    }
    for (const Value& result : instruction.results) {
      if (!result.is_constant()) registers_[result.reg] = made;
    }
  }

  void access(const Instruction& instruction, Ingredients& made) {
    const Ingredients address = of(instruction.address);
    const std::uint32_t array = address.points_to;
    const bool is_local = array != no_index && program_.arrays[array].array.space == Space::local;
    made.read_from.insert(address.read_from.begin(), address.read_from.end());
    if (is_local) {
      // The optimiser puts these in registers.
      if (instruction.action == Action::load) {
        made.add(locals_[array]);
      } else {
        locals_[array].add(made);
      }
      made.points_to = no_index;
      return;
    }
    if (array != no_index && address.varies && instruction.action != Action::store)
      made.read_from.insert(array);
    if (instruction.action != Action::load) use(made);
    made.varies = true;
  }

  // Leaves the result of an instruction that has an effect.
  void use(Ingredients& inputs) {
    kept.merge(inputs.read_from);
    inputs = {.varies = true};
  }

  const Program& program_;
  std::vector<Ingredients> registers_;
  std::vector<Ingredients> locals_;  // All that was stored in each.
};

}  // namespace

std::uint64_t kept_shared_bytes(const Program& program) {
  std::uint64_t bytes = 0;
  const SharedUses uses(program);
  for (const std::uint32_t index : uses.kept) {
    if (!program.arrays[index].dynamic) bytes += program.arrays[index].array.size;
  }
  return bytes;
}

}  // namespace warpwalk::lower
