// Follows which registers will still be read, backwards through a program.
#include <map>

#include "kernels/cpu/simplify.hpp"

namespace warpwalk::cpu {
namespace {

using lower::Action;
using lower::Instruction;
using lower::Value;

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

void drop_dead_code(Simplified& code) { Sweep(code).run(); }

}  // namespace warpwalk::cpu
