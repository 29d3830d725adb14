#include "kernels/devices/cpu/simplify.hpp"

#include <map>
#include <numeric>
#include <tuple>

namespace warpwalk::cpu {
namespace {

// Positions of instructions whose result and inputs are unchanged since they ran, on every path to here.
using Facts = std::vector<std::uint32_t>;
constexpr std::size_t max_facts = 24;

// Whether a special register's value depends on when it is read.
bool varies(const Instruction& special) {
  return special.name == "activemask" || special.name.starts_with("%clock") || special.name == "%globaltimer";
}

bool falls_through(const Instruction& instruction) {
  const Action action = instruction.action;
  return action != Action::jump && action != Action::loop && action != Action::exit && action != Action::fail;
}

bool is_move(const Instruction& instruction) {
  return instruction.action == Action::compute && instruction.name == "mov";
}

bool writes(const Instruction& instruction, std::uint32_t reg) {
  return std::ranges::find(instruction.results, reg, &Value::reg) != instruction.results.end();
}

bool reads(const Instruction& instruction, std::uint32_t reg) {
  return instruction.address.reg == reg ||
         std::ranges::find(instruction.inputs, reg, &Value::reg) != instruction.inputs.end();
}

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

// How far before a move its source's maker is looked for.
constexpr std::uint32_t farthest_maker = 16;

class RegisterSet {
 public:
  explicit RegisterSet(std::uint32_t count) : words_((count + 63) / 64) {}

  [[nodiscard]] bool has(std::uint32_t reg) const { return ((words_[reg / 64] >> (reg % 64)) & 1) != 0; }
  void add(const Value& value) {
    if (!value.is_constant()) words_[value.reg / 64] |= Bits{1} << (value.reg % 64);
  }
  void remove(std::uint32_t reg) { words_[reg / 64] &= ~(Bits{1} << (reg % 64)); }
  void clear() { std::ranges::fill(words_, 0); }

  // True if that added any.
  bool add_all(const RegisterSet& others) {
    Bits added = 0;
    for (std::size_t k = 0; k < words_.size(); ++k) {
      added |= others.words_[k] & ~words_[k];
      words_[k] |= others.words_[k];
    }
    return added != 0;
  }

 private:
  std::vector<Bits> words_;
};

// Follows which registers will still be read, backwards through a program. Drops what nothing reads, and
// computes values straight into their last home.
class Sweep {
 public:
  explicit Sweep(Simplified& code)
      : code_(code),
        instructions_(code.instructions),
        live_(code.register_count),
        dropped_(instructions_.size()) {
    for (const Instruction& instruction : instructions_) {
      if (transfers(instruction)) live_at_targets_.try_emplace(instruction.index, code.register_count);
    }
  }

  void run() {
    while (walk_back(false)) {
    }
    walk_back(true);
    for (const Instruction& preset : code_.presets) live_.remove(preset.results[0].reg);
    for (std::uint32_t reg = 0; reg < code_.register_count; ++reg) {
      if (live_.has(reg)) code_.read_before_written.push_back(reg);
    }
    close_gaps();
  }

 private:
  // True if it learnt something that a loop may carry round.
  bool walk_back(bool edits) {
    bool grew = false;
    auto target = live_at_targets_.rbegin();
    for (auto at = static_cast<std::uint32_t>(instructions_.size()); at-- > 0;) {
      Instruction& instruction = instructions_[at];
      if (!falls_through(instruction)) live_.clear();
      if (transfers(instruction)) live_.add_all(live_at_targets_.at(instruction.index));
      dropped_[at] = is_dead(instruction) || (edits && is_move(instruction) && fold_into_maker(at));
      if (!dropped_[at]) {
        if (edits && instruction.action == Action::atomic && !live_.has(instruction.results[0].reg))
          instruction.results.clear();
        for (const Value& result : instruction.results) live_.remove(result.reg);
        for (const Value& input : instruction.inputs) live_.add(input);
        live_.add(instruction.address);
      }
      if (target != live_at_targets_.rend() && target->first == at)
        grew = (target++)->second.add_all(live_) || grew;
    }
    return grew;
  }

  [[nodiscard]] bool is_dead(const Instruction& instruction) const {
    if (instruction.action != Action::compute || instruction.may_overflow) return false;
    const std::uint32_t result = instruction.results[0].reg;
    return !live_.has(result) || (is_move(instruction) && instruction.inputs[0].reg == result);
  }

  // Turns `t = f(); ...; x = t` into `x = f(); ...` where nothing else needs t, or the earlier x.
  bool fold_into_maker(std::uint32_t move) {
    const Value from = instructions_[move].inputs[0];
    const std::uint32_t to = instructions_[move].results[0].reg;
    if (from.is_constant() || live_.has(from.reg)) return false;
    for (std::uint32_t at = move; at > 0 && move - at < farthest_maker && !live_at_targets_.contains(at);) {
      Instruction& earlier = instructions_[--at];
      if (writes(earlier, from.reg)) {
        if (earlier.action != Action::compute) return false;
        earlier.results[0].reg = to;
        for (++at; at < move; ++at) rename_inputs(instructions_[at], from.reg, to);
        return true;
      }
      if (transfers(earlier) || !falls_through(earlier) || writes(earlier, to) || reads(earlier, to))
        return false;
    }
    return false;
  }

  static void rename_inputs(Instruction& instruction, std::uint32_t from, std::uint32_t to) {
    if (instruction.address.reg == from) instruction.address.reg = to;
    for (Value& input : instruction.inputs) input.reg = input.reg == from ? to : input.reg;
  }

  void close_gaps() {
    std::vector<std::uint32_t> moved_to(instructions_.size());
    std::uint32_t kept = 0;
    for (std::uint32_t at = 0; at < instructions_.size(); ++at) {
      moved_to[at] = kept;
      if (dropped_[at]) continue;
      if (kept != at) instructions_[kept] = std::move(instructions_[at]);
      code_.sites[kept++] = code_.sites[at];
    }
    instructions_.resize(kept);
    code_.sites.resize(kept);
    for (Instruction& instruction : instructions_) {
      if (transfers(instruction)) instruction.index = moved_to[instruction.index];
    }
  }

  Simplified& code_;
  std::vector<Instruction>& instructions_;
  RegisterSet live_;
  std::map<std::uint32_t, RegisterSet> live_at_targets_;
  std::vector<bool> dropped_;
};

}  // namespace

Simplified simplify(const lower::Program& program) {
  Simplified code{.instructions = program.instructions,
                  .sites = std::vector<std::uint32_t>(program.instructions.size()),
                  .register_count = static_cast<std::uint32_t>(program.registers.size())};
  std::iota(code.sites.begin(), code.sites.end(), 0U);
  hoist_presets(code);
  Propagation(code.instructions).run();
  Sweep(code).run();
  return code;
}

}  // namespace warpwalk::cpu
