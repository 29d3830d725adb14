// Each register that may be unset gets a shadow, with a bit for each variable that its value comes from.
#include "kernels/compiler/lower/unset_guards.hpp"

#include <fmt/format.h>

#include <map>

#include "kernels/compiler/lower/builder.hpp"
#include "kernels/compiler/ptx/module.hpp"

namespace warpwalk::lower {
namespace {

// Memory and shuffles have no shadow. What comes out of them with the bytes of an unset value gets this bit.
constexpr std::size_t lookalike_bit = 63;
constexpr Bits lookalike = Bits{1} << lookalike_bit;

bool is_marker(const Instruction& instruction) {
  return !instruction.unset.empty() && instruction.name == "mov";
}

// Whether some bits of the result may not depend on an input at all.
bool masks_bits(const Instruction& instruction) {
  return std::ranges::count(std::array{"and", "or", "bfi", "prmt", "lop3"}, instruction.name) != 0;
}

// printf's arguments are stored on the stack just before the call. This gives the call for each such store.
std::map<std::uint32_t, std::uint32_t> printed_stores(const std::vector<Instruction>& instructions) {
  std::map<std::uint32_t, std::uint32_t> stores;
  for (std::uint32_t call = 0; call < instructions.size(); ++call) {
    if (instructions[call].action != Action::print) continue;
    const Value& packed = instructions[call].inputs[1];
    if (packed.is_constant() && packed.bits == 0) continue;
    for (std::uint32_t at = call; at-- > 0;) {
      const Instruction& store = instructions[at];
      if (store.action == Action::compute) continue;
      if (store.action != Action::store || store.direct != packed.is_constant() ||
          store.origin.place != instructions[call].origin.place)
        break;
      stores[at] = call;
      if (store.direct && store.address.bits + store.offset == packed.bits) break;
    }
  }
  return stores;
}

void describe_operands(const Instruction& instruction, Site& site) {
  site.unset = instruction.unset;
  if (instruction.action == Action::check) site.instruction = "check";
  if (instruction.action == Action::argument) site.instruction = "ld.param";
  if (instruction.action == Action::special) site.instruction = instruction.name;
  if (instruction.action != Action::compute && instruction.action != Action::vote) return;
  site.instruction = ptx::mnemonic_of(instruction.name, instruction.modifiers);
  if (std::ranges::none_of(instruction.inputs, &Value::is_constant)) return;
  for (const Value& input : instruction.inputs)
    site.constants.push_back(input.is_constant() ? input.bits : 0);
}

class UnsetGuards {
 public:
  UnsetGuards(Program& program, std::map<std::uint32_t, std::uint32_t> printed)
      : program_(program),
        printed_(std::move(printed)),
        code_(std::exchange(program.instructions, {})),
        starts_block_(code_.size() + 1),
        across_blocks_(program.registers.size()) {
    for (std::uint32_t at = 0; at < code_.size(); ++at) {
      if (transfers(code_[at])) starts_block_[code_[at].index] = starts_block_[at + 1] = true;
    }
  }

  void run() {
    while (find_shadows()) {
    }
    word_ = add_register(Type::b64);
    for (Value& flag : flags_) flag = add_register(Type::pred);
    const std::vector<Site> sites = std::exchange(program_.kernel.sites, {});
    std::vector<std::uint32_t> moved_to;
    for (at_ = 0; at_ < code_.size(); ++at_) {
      moved_to.push_back(static_cast<std::uint32_t>(program_.instructions.size()));
      if (starts_block_[at_]) within_block_.clear();
      guard(code_[at_]);
      if (code_[at_].action == Action::compute) shadow_computation(code_[at_]);
      program_.instructions.push_back(code_[at_]);
      program_.kernel.sites.push_back(sites[at_]);
      if (code_[at_].action != Action::compute) shadow_arrivals(code_[at_]);
      advance(code_[at_]);
    }
    for (std::size_t at = 0; at < program_.instructions.size(); ++at) {
      Instruction& instruction = program_.instructions[at];
      if (transfers(instruction))
        program_.kernel.sites[at].target = instruction.index = moved_to[instruction.index];
    }
  }

 private:
  // What may be unset, as far as the code alone tells.

  Bits bit_of(const std::string& name) {
    auto index = static_cast<std::size_t>(std::ranges::find(names_, name) - names_.begin());
    if (index == names_.size() && index < lookalike_bit) names_.push_back(name);
    return Bits{1} << std::min(index, lookalike_bit - 1);
  }

  [[nodiscard]] Bits may_hold(const Value& value) const {
    if (value.is_constant()) return 0;
    const auto found = within_block_.find(value.reg);
    return found != within_block_.end() ? found->second : across_blocks_[value.reg];
  }

  [[nodiscard]] bool may_bring_back(const Instruction& instruction, const Value& result) const {
    if (result.type == Type::pred || size_of(instruction.type) < 4) return false;
    return instruction.action == Action::shuffle ? is_shuffled_
                                                 : instruction.action == Action::load && is_stored_;
  }

  void advance(const Instruction& instruction) {
    Bits given = 0;
    for (const Value& input : instruction.inputs) given |= may_hold(input);
    if (given != 0 && instruction.action == Action::shuffle) is_shuffled_ = true;
    if (given != 0 && instruction.action == Action::store &&
        program_.arrays.size() + program_.stack_bytes > 1)
      is_stored_ = true;
    if (instruction.action != Action::compute || masks_bits(instruction)) given = 0;
    if (is_marker(instruction)) given = bit_of(instruction.unset);
    for (const Value& result : instruction.results) {
      within_block_[result.reg] = may_bring_back(instruction, result) ? lookalike : given;
      if (within_block_[result.reg] != 0) shadows_.try_emplace(result.reg);
    }
  }

  // One pass over the code. True if it learnt something.
  bool find_shadows() {
    const auto before = std::tuple{across_blocks_, is_shuffled_, is_stored_};
    for (std::uint32_t at = 0; at <= code_.size(); ++at) {
      if (starts_block_[at] || at == code_.size()) {
        for (const auto& [reg, bits] : std::exchange(within_block_, {})) across_blocks_[reg] |= bits;
      }
      if (at < code_.size()) advance(code_[at]);
    }
    return before != std::tie(across_blocks_, is_shuffled_, is_stored_);
  }

  // The instructions that find out. Their sites name no registers, so they are no part of any data flow.

  Value add_register(Type type) {
    program_.registers.push_back(type);
    return {static_cast<std::uint32_t>(program_.registers.size() - 1), 0, type};
  }

  Value shadow_of(std::uint32_t reg) {
    Value& shadow = shadows_.at(reg);
    if (shadow.is_constant()) shadow = add_register(Type::b64);
    return shadow;
  }

  Value shadow(const Value& value) { return may_hold(value) != 0 ? shadow_of(value.reg) : constant(0); }

  Site& emit(Instruction instruction) {
    const Origin& origin = instruction.origin = code_[at_].origin;
    program_.instructions.push_back(std::move(instruction));
    return program_.kernel.sites.emplace_back(
        Site{.place = origin.place, .in_library = origin.in_library, .frame = origin.frame});
  }

  Value compute(const Value& result, std::string_view mnemonic, std::vector<Value> inputs) {
    emit(computation(result, mnemonic, std::move(inputs)));
    return result;
  }

  Value looks_unset(const Value& value, Type type) {
    if (size_of(type) < 4 || size_of(type) != size_of(value.type)) return constant(0);
    return compute(flags_[0], fmt::format("setp.eq.{}", name_of(value.type)),
                   {value, unwritten_value(value.type)});
  }

  // Raises a fault for each of the variables among `bits` that the value comes from, if `when` holds.
  void check(const Value& value, Bits bits, const Value& when, FaultKind kind, Operation operation) {
    if (when.is_constant() && when.bits == 0) return;
    for (bits &= may_hold(value); bits != 0; bits &= bits - 1) {
      const auto index = static_cast<std::size_t>(std::countr_zero(bits));
      compute(word_, "and.b64", {shadow(value), constant(Bits{1} << index)});
      compute(flags_[1], "setp.ne.b64", {word_, constant(0)});
      if (!when.is_constant()) compute(flags_[1], "and.pred", {flags_[1], when});
      Site& site = emit({.action = Action::check,
                         .name = index == lookalike_bit ? "" : names_[index],
                         .inputs = {flags_[1]},
                         .fault = index == lookalike_bit ? FaultKind::unset_suspect : kind});
      site.instruction = "check";
      site.operation = operation;
    }
  }

  void check_use(const Value& value, const Value& when = constant(1)) {
    check(value, ~Bits{0}, when, FaultKind::unset_variable, Operation::compare);
  }

  void check_lost(const Value& value, const Value& when = constant(1)) {
    check(value, ~lookalike, when, FaultKind::unset_suspect, Operation::other);
  }

  // `exception` holds only where `truth` does.
  Value without(const Value& result, const Value& truth, const Value& exception) {
    if (truth.is_constant() && exception.is_constant()) return constant(truth.bits & ~exception.bits);
    return compute(result, "xor.pred", {truth, exception});
  }

  // A plain copy can be told by its bytes when it comes back. What is computed from it cannot.
  void check_passed_on(const Value& value, Type type, const Value& when) {
    if ((may_hold(value) & ~lookalike) == 0) return;
    Value is_copy = looks_unset(value, type);
    if (!is_copy.is_constant()) is_copy = compute(flags_[0], "and.pred", {is_copy, when});
    check(value, ~lookalike, is_copy, FaultKind::unset_suspect, Operation::copy);
    check_lost(value, without(flags_[0], when, is_copy));
  }

  void guard_store(const Instruction& store, const Value& value) {
    if (may_hold(value) == 0) return;
    if (printed_.contains(at_)) return check_use(value);
    const Bits global_end = Bits{first_launch_region} << region_bits;
    const Value is_global = store.address.is_constant()
                                ? constant(store.address.bits < global_end ? 1 : 0)
                                : compute(flags_[2], "setp.lt.u64", {store.address, constant(global_end)});
    check_use(value, is_global);
    check_passed_on(value, store.type, without(flags_[2], constant(1), is_global));
  }

  void guard(const Instruction& instruction) {
    const Action action = instruction.action;
    // A library may branch on a value, or look it up, only to compute another.
    const auto decide = [&](const Value& value) {
      instruction.origin.in_library ? check_lost(value) : check_use(value);
    };
    decide(instruction.address);
    for (std::size_t k = 0; k < instruction.inputs.size(); ++k) {
      const Value& input = instruction.inputs[k];
      if (action == Action::branch) {
        decide(input);
      } else if (action == Action::atomic || action == Action::print) {
        check_use(input);
      } else if (action == Action::store) {
        guard_store(instruction, input);
      } else if (action == Action::shuffle && k == 0) {
        check_passed_on(input, instruction.type, constant(1));
      } else if (action == Action::barrier || instruction.involves_warp() ||
                 (action == Action::compute && masks_bits(instruction))) {
        check_lost(input);
      }
    }
  }

  void shadow_computation(const Instruction& instruction) {
    if (!shadows_.contains(instruction.results[0].reg)) return;
    std::span<const Value> rest = instruction.inputs;
    Value sum = constant(is_marker(instruction) ? bit_of(instruction.unset) : 0);
    if (masks_bits(instruction)) rest = {};
    if (instruction.name == "selp" && (may_hold(rest[0]) | may_hold(rest[1])) != 0) {
      sum = compute(word_, "selp.b64", {shadow(rest[0]), shadow(rest[1]), rest[2]});
      rest = rest.subspan(2);
    }
    for (const Value& input : rest) {
      if (may_hold(input) == 0) continue;
      sum = sum.is_constant() ? shadow(input) : compute(word_, "or.b64", {sum, shadow(input)});
    }
    compute(shadow_of(instruction.results[0].reg), "mov.b64", {sum});
  }

  void shadow_arrivals(const Instruction& instruction) {
    for (const Value& result : instruction.results) {
      if (!shadows_.contains(result.reg)) continue;
      const Value is_alike =
          may_bring_back(instruction, result) ? looks_unset(result, instruction.type) : constant(0);
      if (is_alike.is_constant()) {
        compute(shadow_of(result.reg), "mov.b64", {constant(0)});
      } else {
        compute(shadow_of(result.reg), "selp.b64", {constant(lookalike), constant(0), is_alike});
      }
    }
  }

  Program& program_;
  std::map<std::uint32_t, std::uint32_t> printed_;
  std::vector<Instruction> code_;
  std::uint32_t at_ = 0;
  std::vector<bool> starts_block_;
  std::vector<std::string> names_;  // By bit.
  // By register. Registers are reused, so a write within a basic block overrides what other blocks leave.
  std::vector<Bits> across_blocks_;
  std::map<std::uint32_t, Bits> within_block_;
  bool is_shuffled_ = false;
  bool is_stored_ = false;
  std::map<std::uint32_t, Value> shadows_;
  Value word_;
  std::array<Value, 3> flags_;
};

}  // namespace

void guard_unset_values(Program& program) {
  std::vector<Site>& sites = program.kernel.sites;
  for (std::size_t at = 0; at < sites.size(); ++at) describe_operands(program.instructions[at], sites[at]);
  std::map<std::uint32_t, std::uint32_t> printed = printed_stores(program.instructions);
  for (const auto& [store, call] : printed)
    std::ranges::copy(sites[store].inputs, std::back_inserter(sites[call].inputs));
  if (std::ranges::any_of(program.instructions, is_marker)) UnsetGuards(program, std::move(printed)).run();
}

}  // namespace warpwalk::lower
