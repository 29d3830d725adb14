#include "kernels/cpu/simplify.hpp"

#include <map>
#include <numeric>
#include <tuple>

namespace warpwalk::cpu {
namespace {

using lower::Action;
using lower::Instruction;
using lower::Type;
using lower::Value;

// Positions of instructions whose result and inputs are unchanged since they ran, on every path to here.
using Facts = std::vector<std::uint32_t>;
constexpr std::size_t max_facts = 24;

void make_move(Instruction& instruction, Value source) {
  instruction = {
      .name = "mov", .results = instruction.results, .inputs = {source}, .origin = instruction.origin};
}

void make_wide(Instruction& instruction, const char* name, Type type, std::vector<Value> inputs) {
  instruction = {.name = name,
                 .modifiers = {"wide"},
                 .type = type,
                 .source_type = type,
                 .results = instruction.results,
                 .inputs = std::move(inputs),
                 .origin = instruction.origin};
}

bool is_long_integer(Type type) { return type == Type::b64 || type == Type::u64 || type == Type::s64; }

bool is_plain_conversion(const Instruction& instruction) {
  return instruction.name == "cvt" && is_long_integer(instruction.type) && !instruction.has("sat");
}

bool widens_word(const Instruction& instruction) {
  return is_plain_conversion(instruction) &&
         (instruction.source_type == Type::s32 || instruction.source_type == Type::u32);
}

bool is_wide_product(const Instruction& instruction) {
  return instruction.name == "mul" && instruction.has("wide") && size_of(instruction.type) == 4;
}

// What a 64-bit shift or product multiplies its first input by, if that is a constant that fits an int. Else
// 0.
Bits small_factor(const Instruction& instruction) {
  const bool shifts = instruction.name == "shl";
  if (!shifts && (instruction.name != "mul" || !instruction.has("lo"))) return 0;
  const Value& factor = instruction.inputs[1];
  if (!factor.is_constant() || factor.bits >= (shifts ? 31 : Bits{1} << 31)) return 0;
  return shifts ? Bits{1} << factor.bits : factor.bits;
}

void hoist_presets(Simplified& code) {
  std::map<std::tuple<std::string, std::uint32_t, Type>, std::uint32_t> registers;
  for (Instruction& instruction : code.instructions) {
    if (instruction.action != Action::argument &&
        (instruction.action != Action::special || varies(instruction)))
      continue;
    const auto [entry, is_new] =
        registers.try_emplace({instruction.name, instruction.index, instruction.type}, code.register_count);
    if (is_new) code.presets.emplace_back(instruction).results[0].reg = code.register_count++;
    make_move(instruction, {.reg = entry->second});
  }
}

// Makes each instruction read a value from where it first was.
class Propagation {
 public:
  explicit Propagation(std::vector<Instruction>& instructions) : instructions_(instructions) {}

  void run() {
    for (const Instruction& instruction : instructions_) {
      if (instruction.action == Action::loop) arriving_[instruction.index] = {};
    }
    for (std::uint32_t at = 0; at < instructions_.size(); ++at) {
      if (const auto jumped = arriving_.extract(at)) {
        if (at > 0 && !falls_through(instructions_[at - 1])) facts_ = jumped.mapped();
        keep_common(facts_, jumped.mapped());
      }
      rewrite(instructions_[at]);
      learn(at);
    }
  }

 private:
  static void keep_common(Facts& facts, const Facts& others) {
    std::erase_if(facts, [&](std::uint32_t fact) { return !std::ranges::binary_search(others, fact); });
  }

  template <typename Test>
  const Instruction* made_by(const Value& value, Test test) const {
    for (const std::uint32_t fact : facts_) {
      const Instruction& maker = instructions_[fact];
      if (maker.results[0].reg == value.reg) return test(maker) ? &maker : nullptr;
    }
    return nullptr;
  }

  void rewrite(Instruction& instruction) const {
    const auto look_through_move = [&](Value& value) {
      if (const Instruction* move = made_by(value, is_move)) value = move->inputs[0];
    };
    std::ranges::for_each(instruction.inputs, look_through_move);
    look_through_move(instruction.address);
    if (instruction.action == Action::branch) {
      const auto negates = [](const Instruction& maker) { return maker.name == "not"; };
      if (const Instruction* negation = made_by(instruction.inputs[0], negates)) {
        instruction.inputs = negation->inputs;
        instruction.negated = !instruction.negated;
      }
    }
    if (instruction.action == Action::compute && is_long_integer(instruction.type) &&
        !instruction.may_overflow)
      fuse_indexing(instruction);
  }

  // An element's address is a conversion, a shift and a sum, which together are one mad.wide.
  void fuse_indexing(Instruction& instruction) const {
    const std::vector<Value>& inputs = instruction.inputs;
    if (is_plain_conversion(instruction) && is_long_integer(instruction.source_type)) {
      make_move(instruction, inputs[0]);
    } else if (const Bits factor = small_factor(instruction); factor != 0) {
      if (const Instruction* widening = made_by(inputs[0], widens_word))
        make_wide(instruction, "mul", widening->source_type, {widening->inputs[0], lower::constant(factor)});
    } else if (instruction.name == "add") {
      if (const Instruction* product = made_by(inputs[1], is_wide_product))
        make_wide(instruction, "mad", product->type, {product->inputs[0], product->inputs[1], inputs[0]});
    }
  }

  void learn(std::uint32_t at) {
    const Instruction& instruction = instructions_[at];
    for (const Value& result : instruction.results) {
      std::erase_if(facts_, [&](std::uint32_t fact) {
        return writes(instructions_[fact], result.reg) || reads(instructions_[fact], result.reg);
      });
    }
    const bool is_useful =
        instruction.action == Action::compute && (is_move(instruction) || instruction.name == "not" ||
                                                  widens_word(instruction) || is_wide_product(instruction));
    if (is_useful && !reads(instruction, instruction.results[0].reg)) facts_.push_back(at);
    if (facts_.size() > max_facts) facts_.erase(facts_.begin());
    if (transfers(instruction) && instruction.index > at)
      keep_common(arriving_.try_emplace(instruction.index, facts_).first->second, facts_);
    if (!falls_through(instruction)) facts_.clear();
  }

  std::vector<Instruction>& instructions_;
  Facts facts_;
  std::map<std::uint32_t, Facts> arriving_;  // By the target of a jump. A loop's start knows nothing.
};

}  // namespace

Simplified simplify(const lower::Program& program) {
  Simplified code{.instructions = program.instructions,
                  .sites = std::vector<std::uint32_t>(program.instructions.size()),
                  .register_count = static_cast<std::uint32_t>(program.registers.size())};
  std::iota(code.sites.begin(), code.sites.end(), 0U);
  hoist_presets(code);
  Propagation(code.instructions).run();
  drop_dead_code(code);
  return code;
}

}  // namespace warpwalk::cpu
